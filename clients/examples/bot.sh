#!/bin/sh
# A bot on REST alone, with curl and jq. Run `sh bot.sh INVITE_LINK`.
# It plays one race, or as many as TRIPEAKS_RACES says.
set -eu
link=${1:?give an invite link}
link=${link%/}
server=${link%/r/*}
room=rooms/${link##*/r/}
races=${TRIPEAKS_RACES:-1}
token=
answer=$(mktemp)
trap 'rm -f "$answer"' EXIT

# call PATH [JSON] leaves the server's answer in the file $answer. curl waits out a rate limit or
# a restart. A conflict (409) is no fault: the next snapshot shows what has changed.
call() {
    status=$(curl -sS --retry 6 --retry-connrefused -o "$answer" -w '%{http_code}' "$server/v1/$1" \
        -H "Authorization: Bearer $token" -H 'Content-Type: application/json' ${2:+-d "$2"})
    case $status in 2?? | 409) ;; *) cat "$answer" >&2 && exit 1 ;; esac
}
pick() { jq -cr --argjson made "[$made]" "$1" "$answer"; }

made=
call players '{"name": "Botty", "bot": true}'
token=$(pick .token)
call "$room/commands" '{"type": "join"}'
[ "$status" = 200 ] || { cat "$answer" >&2 && exit 1; }

# shellcheck disable=SC2016 # These are jq's variables.
is_awaited='.you as $you | .room | select(.phase == "lobby" or .phase == "results")
    | .players[] | select(.id == $you and (.ready | not)) | .id'
# Cards can go back and forth for ever, so no move but a draw is made twice.
# shellcheck disable=SC2016
next='.board | select(.legal[0]) | (.legal - ($made | map(.move | select(.kind != "draw"))))[0] as $move
    | if $move then {type: "move", race, n: (.n + 1), move: $move} else {type: "resign", race} end'

while [ "$races" -gt 0 ]; do
    made=
    while call "$room/snapshot" && [ "$(pick .board.status)" != playing ]; do
        if [ "$(pick "$is_awaited")" ]; then call "$room/commands" '{"type": "ready"}'; else sleep 0.3; fi
    done
    race=$(pick .board.race)
    while command=$(pick "$next") && [ "$command" ]; do
        call "$room/commands" "$command"
        made=${made:+$made,}$command
    done
    # The room's list has the race even if a rematch has begun, and a call to the room keeps the seat.
    results=".races[] | select(.id == \"$race\") | .results[] | \"\(.place) \(.status) \(.cards_left)\""
    until call "$room/races" && pick "$results" | grep .; do sleep 0.3 && call "$room/snapshot"; done
    races=$((races - 1))
done
