"""Every reason for which the server refuses something, under its error code.

A reason is a stable key, so a client can put a refusal in its own words. Beside each is the English
`message`, whose placeholders name the error's `params`. `!q` marks somebody's own text, and `!t` an
instant. Later releases may add reasons, and may reword any message.
"""

from tripeaks_protocol.errors import ErrorCode

REASONS: dict[ErrorCode, dict[str, str]] = {
    ErrorCode.INVALID_MESSAGE: {
        "invalid_field": "{field}: {problem}",
        "unknown_field": "unknown field {field!q}",
        "too_low": "{field}: should be at least {least}",
        "too_high": "{field}: should be at most {most}",
        "text_too_long": "has {length} characters; the most is {most}",
        "control_character": "can't hold the control character {character}",
        "nothing_visible": "needs at least one visible character",
        "seed_length": "a seed has 1 to {most} characters, not {length}",
        "not_a_deck": "this is not a deck",
        "not_a_card": "card {number}, {card!q}, is not a card",
        "no_cards": "no cards found; a deck has {expected}",
        "wrong_number_of_cards": "{cards} cards, and a deck has {expected}",
        "wrong_cards": "{cards} cards of {expected}; missing: {missing}; too many: {surplus}",
        "not_json": "not valid JSON: {problem}",
        "not_an_object": "expected a JSON object",
        "nested_too_deeply": "the JSON is nested too deeply: the most is {most} levels",
        "blocked_word": "{field}: has a word that this server does not allow",
        "reserved_name": 'name: is too like "{reserved}", which only the server may use',
        "head_start_too_long": "seconds: must be less than the time limit, {limit_s}",
        "too_few_seats": "max_players: {seated} players are already seated",
        "time_limit_too_short": "time_limit_s: must be more than the head start of {head_start_s} "
        "s in this room; shorten that first",
        "bot_as_host": "player: a bot can't be the host",
        "removing_yourself": "player: you can't remove yourself; send 'leave'",
        "no_such_bot": "strength: {game} has no {strength} bot, only {offered}",
        "no_bots": "{game} has no bots, and so no quick races",
        "no_winnable_deals": "deal: {game} has no winnable deals",
        "no_such_scoring": "scoring: {game} has no '{scoring}' scoring",
        "undo_needs_time": "undo: only 'time' scoring allows undo, since its penalty is time",
        "one_team": "teams: there can be 2 to 4 teams, or 0 for none",
        "knockout_stands_alone": "knockout: it is a series of its own kind, and has no teams",
        "no_such_difficulty": "deal.difficulty: {game} has only {offered}",
        "no_such_team": "team: this room has only {teams} teams",
        "no_teams": "this room has no teams: set `teams` first",
        "start_has_passed": "starts_at: has passed; it is Unix time in milliseconds, now {now}",
        "start_too_far": "starts_at: the most is {days} days ahead",
        "event_deals_are_secret": "deal: nobody may know an event's deals, so they can't be chosen",
        "event_boards_are_secret": "open_boards: other heats race the same deal, so it can't be "
        "`everyone`",
        "too_many_removed": "the most that can be removed from one event is {most} players",
        "request_too_slow": "the request did not arrive whole within {seconds} s",
        "bad_origin": "origin: expected an address like https://cards.example.org",
        "key_too_long": "Idempotency-Key: the most is {most} characters",
        "body_cut_short": "the body was cut short",
        "token_in_body": "token: over REST it goes in the Tripeaks-Token header",
        "watch_needs_socket": "'watch' needs a socket, on which the boards are sent",
        "join_too_slow": "no 'join' within {seconds} s",
        "joined_already": "this socket has already joined",
        "id_required": "id: is required",
        "binary_frame": "expected JSON in a text frame, but got a binary frame",
        "join_first": "the first message must be 'join', not '{type}'",
        "not_a_room_code": "room: {room!q} is not a room's code",
    },
    ErrorCode.TOO_LARGE: {
        "headers_too_large": "the headers are larger than {most} bytes",
        "command_too_large": "the command is more than the server accepts",
        "body_too_large": "the body is larger than {most} bytes",
    },
    ErrorCode.UNAUTHORIZED: {
        "wrong_load_test_key": "that is not this server's load-test key",
        "not_a_bearer_token": "expected 'Tripeaks-Token: <token>', or 'Authorization: Bearer "
        "<token>'",
        "invalid_token": "this token is not valid, or has expired",
        "token_needed": "this needs a token: get one from POST /v1/players, and send it in the "
        "Tripeaks-Token header",
        "token_revoked": "this token has been revoked",
    },
    ErrorCode.NOT_FOR_APPS: {
        "token_only_plays": "this token can only play: use a device that is fully signed in"
    },
    ErrorCode.PRIVATE_SERVER: {
        "access_code_needed": "this server is private: give its access code",
        "access_code_wrong": "that is not this server's access code",
    },
    ErrorCode.NOT_FOUND: {
        "no_such_route": "there is nothing at {path}",
        "no_such_game": "there is no game {game!q}, only {offered}",
        "address_unknown": "this player's address is not known: one is kept for {days} days at "
        "most",
    },
    ErrorCode.METHOD_NOT_ALLOWED: {"method_not_allowed": "{path} does not take {method}"},
    ErrorCode.UPGRADE_REQUIRED: {
        "upgrade_required": "this path takes only a WebSocket. If you opened one, a proxy on the "
        "way probably dropped the Upgrade header, or `Connection: upgrade`"
    },
    ErrorCode.ROOM_NOT_FOUND: {
        "room_not_found": "there is no room {code!q}: the code is wrong, or the room has expired"
    },
    ErrorCode.RACE_NOT_FOUND: {
        "race_not_found": "there is no race {id!q}: the id is wrong, or the replay has expired"
    },
    ErrorCode.CHALLENGE_NOT_FOUND: {
        "only_for_load_tests": "{id!q} is for a load test's players alone",
        "challenge_not_found": "there is no challenge {id!q}: the id is wrong, or it has expired",
    },
    ErrorCode.EVENT_NOT_FOUND: {
        "event_not_found": "there is no event {id!q}: the id is wrong, or it has expired"
    },
    ErrorCode.TRANSFER_NOT_FOUND: {
        "recovery_code_replaced": "that recovery code has been replaced or cancelled: only the "
        "newest one works",
        "recovery_code_wrong": "that recovery code is mistyped, or is for a player who is not on "
        "this server",
        "code_wrong_length": "that code is the wrong length: a recovery code has {recovery} "
        "letters and digits, a transfer code has {transfer}, and this has {length}",
        "transfer_code_wrong": "that code is wrong, has been used, or is more than 10 minutes old",
    },
    ErrorCode.PLAYER_NOT_FOUND: {
        "player_not_seated": "{player!q} has no seat in this room",
        "no_such_racer": "{player!q} is not in this race",
        "no_such_entrant": "{player!q} has not entered this event",
        "no_such_player": "no player has the id {id!q}; `tripeaks admin find NAME` gives ids",
    },
    ErrorCode.ROOM_FULL: {
        "gathering_over": "this room takes nobody else",
        "too_many_bots": "a room holds at most {most} bots",
        "event_full": "an event holds at most {most} entrants",
        "room_full": "all {seats} seats are taken",
    },
    ErrorCode.ROOM_LOCKED: {
        "room_for_an_attempt": "this room is for one player's attempt at a challenge",
        "room_for_a_quick_race": "this room is a quick race, whose seats go to those who ask for "
        "one; you can watch",
        "room_for_a_heat": "this room is a heat of an event, whose seats go to its entrants; you "
        "can watch",
        "room_locked": "the host has locked this room; you can still watch",
    },
    ErrorCode.REMOVED: {
        "removed": "the host has removed you from this room",
        "removed_from_event": "the organiser has removed you from this event",
    },
    ErrorCode.BANNED: {
        "banned": "you are banned from this server until {until!t}",
        "address_banned": "your address is banned from this server until {until!t}",
    },
    ErrorCode.NOT_SEATED: {
        "spectator_seated": "a spectator can't send '{type}': join as a player",
        "not_seated": "you have no seat in this room: join it first",
    },
    ErrorCode.NOT_HOST: {
        "spectator_hosting": "a spectator can't send '{type}': join as a player",
        "not_creator": "only the player who made a challenge can close it",
        "not_room_creator": "only the player who made a room for friends can delete it",
        "not_organiser": "only an event's organiser can do that",
        "stand_in_names": "only the room's creator can change generated names; you are standing in"
        " as host",
        "stand_in_removing": "this is their room, and you are only standing in as its host",
        "no_host": "this room has no host: its race starts and ends by itself",
        "not_host": "only the host can do that",
    },
    ErrorCode.WRONG_PHASE: {
        "nothing_to_watch": "there are boards to watch only while a race is on",
        "every_seat_races": "every seat here races: `leave` to stay out",
        "no_earlier_deal": "there is no earlier deal to race again",
        "deal_of_another_game": "the last deal was for another game",
        "event_has_begun": "this event has begun",
        "race_not_on": "that race is not on in this room",
        "race_is_on": "a race is on: {doing} once it is over",
    },
    ErrorCode.CHAT_OFF: {
        "chat_off": "the host has turned the chat off",
        "only_emotes": "a race among strangers has only emotes: {emotes}",
    },
    ErrorCode.NO_RACERS: {"no_racers": "nobody would race: all are away or sitting out"},
    ErrorCode.BOARDS_CLOSED: {
        "boards_closed": "nobody may watch the boards in this room",
        "boards_for_finishers": "only racers whose run is over may watch the boards",
    },
    ErrorCode.NO_HINT: {
        "hints_only_alone": "hints are for practising alone",
        "no_hints": "{game} has no hints",
        "no_move_helps": "no move that can be seen would help",
    },
    ErrorCode.NOT_RACING: {
        "not_in_race": "you are not in this race",
        "race_not_started": "this race has not started",
        "already_won": "you have already won this race",
        "no_move_left": "your board has no move left",
        "resigned": "you have resigned this race",
        "spectator_racing": "a spectator can't send '{type}': join as a player",
        "only_a_ghost": "only a recording of your run is in this race",
        "head_start_not_over": "another racer's head start has not ended yet",
        "race_over": "this race is over",
        "race_of_another_room": "{race!q} is not a race of this room",
        "was_not_in_race": "you were not in this race",
    },
    ErrorCode.OUT_OF_ORDER: {
        "out_of_order": "this board has had {moves} moves, so the next has n = {expected}"
    },
    ErrorCode.ILLEGAL_MOVE: {"illegal_move": "{problem}"},
    ErrorCode.RACE_NOT_OVER: {
        "race_not_over": "this race is not over, so its deal is still secret"
    },
    ErrorCode.DEAL_NOT_OPEN: {
        "secret_until_closed": "this deal is secret until its challenge has closed",
        "secret_until_cleared": "this deal is secret until its challenge has closed, or you have "
        "cleared it",
        "deal_in_pool": "others may yet be dealt this deal, so it is secret until {opens_at!t}",
    },
    ErrorCode.CHALLENGE_CLOSED: {"challenge_closed": "this challenge has closed"},
    ErrorCode.EVENT_CLOSED: {
        "no_round_left": "this event's last round has begun",
        "event_cancelled": "this event has been cancelled",
    },
    ErrorCode.NOT_ELIGIBLE: {
        "event_for_people": "this event is for people, and you are a declared bot",
        "event_for_bots": "this event is for declared bots",
        "event_for_load_tests": "this event is for a load test's players alone",
    },
    ErrorCode.ATTEMPT_USED: {"attempt_used": "you have had your one attempt at this challenge"},
    ErrorCode.FIXED_BY_CHALLENGE: {
        "rules_fixed": "a challenge is the same for everyone",
        "attempt_must_go_on": "an attempt can't be called off",
    },
    ErrorCode.NOT_FOR_LOAD_TESTS: {
        "not_for_load_tests": "a load test's players expire within an hour, so they can't {what}"
    },
    ErrorCode.RATE_LIMITED: {
        "too_much_chat": "too much chat: the most is {most} lines in {seconds} s",
        "too_many_changes": "too many changes to this room: the most is {at_once} at once, then "
        "{a_second} a second",
        "too_many_commands": "too many commands: a socket may send {most} a second",
        "too_many_sockets": "too many sockets for one {holder}: the most is {most}; close one and "
        "try again",
        "allowance_used": "too many {what} for one {holder}: the most is {at_once} at once, then "
        "{a_minute} a minute; try again in {wait_s} s",
        "stored_too_much": "the server's database is nearly full, and your address has lately "
        "stored more than is still free, so it can start nothing new; try again later, or tell "
        "the server's host",
    },
    ErrorCode.UNAVAILABLE: {
        "database_full": "the server's database is full, so nothing new can start; try again later",
        "unreadable": "this gateway can't read what is stored, which a newer release may have "
        "written; try again in a moment",
        "out_of_files": "this gateway is near its limit of open files, and takes no more sockets",
        "about_to_stop": "this gateway is about to stop",
        "too_busy": "the server is too busy to open another room; try again in a moment",
        "solver_busy": "the solver is busy with other races; try again in a moment",
        "stopping": "the server is stopping; try again in a moment",
        "database_moving": "the server's database is moving data; try again in a moment",
        "database_away": "the server can't reach its database; try again in a moment",
        "too_many_at_once": "too many changes came at once; try again in a moment",
    },
    ErrorCode.INTERNAL: {"internal": "the server has a bug; its log says more"},
}
