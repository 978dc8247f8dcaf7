#!/bin/sh
# A bot on REST alone, with curl and jq. Run `sh bot.sh INVITE_LINK`.
set -eu
link=${1:?give an invite link}
link=${link%/}
server=${link%/r/*}
room=rooms/${link##*/r/}
token=

# call PATH [JSON] leaves the server's answer in $answer, or stops with its complaint.
call() {
    answer=$(curl -sS --fail-with-body "$server/v1/$1" -H "Authorization: Bearer $token" \
        -H 'Content-Type: application/json' ${2:+-d "$2"}) || { echo "$answer" >&2 && exit 1; }
}
pick() { printf '%s' "$answer" | jq -cr "$1"; }
wait_for() {
    while call "$room/snapshot" && [ "$(pick "$1")" != true ]; do sleep 0.3; done
}

call players '{"name": "Botty", "bot": true}'
token=$(pick .token)
call "$room/commands" '{"type": "join"}'
call "$room/commands" '{"type": "ready"}'
wait_for '.board.status == "playing"'
next='.board | select(.legal != []) | {type: "move", race, n: (.n + 1), move: .legal[0]}'
while move=$(pick "$next") && [ "$move" ]; do call "$room/commands" "$move"; done
wait_for '.room.race.results != null'
pick '.room.race.results[] | "\(.place) \(.status) \(.cards_left)"'
