# shellcheck shell=bash
# Sourced before each shell example of the manual. A failure, in a pipe too, is noted in .failures.

note_failure() {
  if [ "$1" != 0 ] && [ "$1" != "$STAND_IN_STATUS" ]; then
    echo "status $1: $2" >>"$SCENE/.failures"
  fi
  return "$1"
}
set -Eu
trap 'note_failure $? "$BASH_COMMAND"' ERR

# in_background ARGUMENT...: returns once errkb has said something.
in_background() {
  rm -f "$SCENE/.said"
  command errkb "$@" >"$SCENE/.said" &
  until [ -s "$SCENE/.said" ]; do
    kill -0 $! || return
    sleep 0.05
  done
}

errkb() {
  case " $* " in
    " serve "*) in_background "$@" --port 0 ;;
    *" --follow "*) in_background "$@" && kill -TERM $! && wait $! ;;
    " lsp "*)
      local message
      for message in '"id":1,"method":"initialize","params":{"capabilities":{}}' \
        '"id":2,"method":"shutdown"' '"method":"exit"'; do
        message="{\"jsonrpc\":\"2.0\",$message}"
        printf 'Content-Length: %d\r\n\r\n%s' "${#message}" "$message"
      done | command errkb "$@"
      ;;
    *) command errkb "$@" ;;
  esac || note_failure $? "errkb $*"
}

# It reaches only the service that this example started.
curl() {
  local address
  address=$(grep -Eo '127\.0\.0\.1:[0-9]+' "$SCENE/.said") || return
  command curl --fail-with-body --silent --show-error "${@/127.0.0.1:8377/$address}" ||
    note_failure $? "curl $*"
}
