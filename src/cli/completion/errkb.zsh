#compdef errkb
# Completion for errkb in zsh, from `errkb completion zsh`.

# Sets the command's specs for _arguments; for errkb itself, also the names of the commands.
_errkb_table() {
  case $1 in
# The command table goes here.
    *) specs=() ;;
  esac
}

_errkb_offer() {
  local -a found
  local expl
  case $1 in
    files) _files; return ;;
    folders) _files -/; return ;;
    command)
      if [[ $words[1] == -- ]] && ((CURRENT > 1)); then
        shift words
        ((CURRENT--))
      fi
      _normal
      return
      ;;
    one-of) found=("${@:2}") ;;
    listed) found=(${${(f)"$($program $2 2>/dev/null)"}%% *}) ;;
    fixes)
      found=(${(f)"$($program show --lang en -- ${(Q)line[1]} 2>/dev/null |
        sed -n 's/.*) \[\([^] ]*\)\]$/\1/p')"})
      ;;
    *) _message -e values value; return ;;
  esac
  _wanted values expl value compadd -a found
}

_errkb() {
  local program=${${(Q)words[1]}/#\~\//$HOME/} curcontext=$curcontext state state_descr
  local -a specs names line
  local -A opt_args
  _errkb_table ''
  _arguments -C $specs '(-): :->name' '(-)*:: :->arguments' && return
  case $state in
    name) _describe command names ;;
    arguments)
      curcontext=${curcontext%:*:*}:errkb-$words[1]:
      _errkb_table $words[1]
      _arguments -S $specs
      ;;
  esac
}

# From a folder in fpath, this file is the function's body. Else it is being sourced.
if [[ $funcstack[1] == _errkb ]]; then _errkb "$@"; else compdef _errkb errkb; fi
