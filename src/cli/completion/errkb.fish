# Completion for errkb in fish, from `errkb completion fish`.

# The command and its operands before the cursor, without the options and their values.
function __errkb_operands
    set -l words (commandline -opc)
    set -l operands
    set -e words[1]
    while set -q words[1]
        if test "$words[1]" = --; or test "$operands[1]" = run -a (count $operands) -gt 1
            test "$words[1]" = --; and set -e words[1]
            set -a operands $words
            break
        else if contains -- "$operands[1] $words[1]" $__errkb_takes_value
            set -e words[1]
        else if not string match -qr -- '^-.' $words[1]
            set -a operands $words[1]
        end
        set -e words[1]
    end
    string join \n -- $operands
end

function __errkb_at -a name position
    set -l operands (__errkb_operands)
    test "$operands[1]" = "$name"; or return
    test -z "$position"; or test (count $operands) = $position
end

function __errkb_offer -a offer
    set -l program (string replace -r '^~/' $HOME/ -- (commandline -opc)[1])
    set -l operands (__errkb_operands)
    switch $offer
        case folders
            __fish_complete_directories (string replace -r -- '^--[^=]*=' '' (commandline -ct))
        case command
            complete -C (string join ' ' -- (string escape -- $operands[2..]) (commandline -ct))""
        case one-of
            string join \n -- $argv[2..]
        case listed
            $program $argv[2] 2>/dev/null | string replace -r ' +' \t
        case fixes
            $program show --lang en -- $operands[2] 2>/dev/null | string replace -rf '.*\) \[([^] ]*)\]$' '$1'
    end
end

set -g __errkb_takes_value
complete -c errkb -e
complete -c errkb -f
# The command table goes here.
