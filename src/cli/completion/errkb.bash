# shellcheck shell=bash
# Completion for errkb in bash, from `errkb completion bash`.

# Sets what is offered for each of the command's options, for its first operands, and for the rest.
_errkb_table() {
  case $1 in
# The command table goes here.
    *) options=() operands=() rest=nothing ;;
  esac
}

_errkb_words() {
  case $1 in
    one-of) printf '%s\n' "${@:2}" ;;
    listed) "$program" "$2" 2>/dev/null | cut -d ' ' -f 1 ;;
    fixes) "$program" show --lang en -- "${given[0]}" 2>/dev/null | sed -n 's/.*) \[\([^] ]*\)\]$/\1/p' ;;
  esac
}

_errkb() {
  local program=${1/#\~\//$HOME/} typed=$2 command='' awaited='' after_dashes='' rest word index
  local -a operands given=()
  local -A options
  _errkb_table ''
  for ((index = 1; index <= COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]-}
    if [[ $word == [=:] ]]; then
      awaited=${awaited:-nothing} # Bash cuts --format=csv and torch=2.4 into three words.
    elif [[ $rest == command && -z $awaited && $word != -* ]]; then
      if declare -F _command_offset >/dev/null; then
        _command_offset "$index"
      elif ((index == COMP_CWORD)); then
        mapfile -t COMPREPLY < <(compgen -c -- "$typed")
      else
        compopt -o default
      fi
      return 0
    elif ((index == COMP_CWORD)); then
      break
    elif [[ $awaited ]]; then
      awaited=''
    elif [[ $word == -- ]]; then
      after_dashes=yes
    elif [[ $word == -?* && -z $after_dashes ]]; then
      awaited=${options[$word]-}
    elif [[ -z $command ]]; then
      command=$word
      _errkb_table "$command"
    else
      given+=("$word")
    fi
  done

  if [[ -z $awaited && $typed == -* && -z $after_dashes ]]; then awaited="one-of ${!options[*]}"; fi
  local -a offer
  IFS=' ' read -ra offer <<<"${awaited:-${operands[${#given[@]}]-$rest}}"
  COMPREPLY=()
  case ${offer[0]} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    *)
      # Not compgen -W, which would expand what a record's id says.
      while IFS= read -r word; do
        if [[ $word == "$typed"* ]]; then printf -v "COMPREPLY[${#COMPREPLY[@]}]" %q "$word"; fi
      done < <(_errkb_words "${offer[@]}")
      ;;
  esac
}

complete -F _errkb errkb
