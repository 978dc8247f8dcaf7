"""Times, counts and verdicts in plain words."""

import unicodedata
from datetime import UTC, datetime

from tripeaks_client import Refused
from tripeaks_protocol.base import Status
from tripeaks_protocol.quick import PROVISIONAL_RACES, Rating
from tripeaks_protocol.rooms import Race, Result
from tripeaks_protocol.settings import Settings

STATUSES: dict[Status, str] = {
    "playing": "",
    "won": "Cleared",
    "stuck": "Stuck",
    "resigned": "Resigned",
    "timed_out": "Out of time",
}
VERDICTS: dict[Status, str] = {
    "won": "You cleared it!",
    "stuck": "No moves left.",
    "resigned": "You resigned.",
    "timed_out": "Time's up.",
}
WHAT_A_GHOST_IS = "A ghost is a person's recorded run on the same deal."
# The server's messages for these name a field as programs know it, such as `max_players`.
_REFUSALS = {
    "too_few_seats": "that is too few seats: {seated} players are already seated",
    "time_limit_too_short": "the time limit must be more than the head start of {head_start_s} s",
    "blocked_word": "{subject} has a word that this server does not allow",
    "reserved_name": 'the name is too like "{reserved}", which only the server may use',
    "text_too_long": "{subject} has {length} characters; the most is {most}",
    "nothing_visible": "{subject} needs at least one visible character",
}
_SUBJECTS = {"text": "your line", "name": "the name"}


def printable(text: str) -> str:
    """Text without the control characters that a terminal would obey."""
    return "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in text)


def sentence(text: str) -> str:
    # An address or a path at the start keeps its case.
    is_a_word = text.partition(" ")[0].replace("'", "").isalpha()
    return printable((text[0].upper() + text[1:] if is_a_word else text).rstrip(".") + ".")


def refusal(refused: Refused) -> str:
    """A refusal in a player's words, or else the server's message without the field's name."""
    field = str(refused.params.get("field"))
    if wording := _REFUSALS.get(refused.reason):
        return sentence(wording.format(subject=_SUBJECTS.get(field, "that"), **refused.params))
    return sentence(refused.message.removeprefix(f"{field}: "))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def ordinal(number: int) -> str:
    is_teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def day(instant: int) -> str:
    local = _local(instant)
    return f"{local.day} {local:%b}"


def moment(instant: int) -> str:
    local = _local(instant)
    return f"on {local:%a} {day(instant)} at {local:%H:%M}"


def _local(instant: int) -> datetime:
    return datetime.fromtimestamp(instant / 1000, UTC).astimezone()


def standing(rating: Rating) -> str:
    if rating.provisional:
        return f"provisional: {rating.races} of {PROVISIONAL_RACES} races"
    if rating.place:
        return f"{ordinal(rating.place)} on the leaderboard"
    return f"after {counted(rating.races, 'race')}"


def clock(ms: int) -> str:
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def stopwatch(ms: int) -> str:
    return f"{clock(ms)}.{ms // 10 % 100:02}"


def deciding_time(result: Result, settings: Settings) -> str:
    """The time that ranks equal scores. Empty if none does, or the racer made no progress."""
    if settings.scoring != "time" or not _raw_ms(result):
        return ""
    return stopwatch(_raw_ms(result) - result.credit_ms)


def time_and_credit(result: Result) -> tuple[str, str]:
    """The time on the clock, and the lag credit, rounded so that the sum comes out as shown."""
    raw_ms = _raw_ms(result)
    hundredths = raw_ms // 10 - (raw_ms - result.credit_ms) // 10
    return stopwatch(raw_ms), f"{hundredths / 100:.2f} s"


def _raw_ms(result: Result) -> int:
    return result.elapsed_ms if result.reached_ms is None else result.reached_ms


def winners(race: Race) -> list[str]:
    """The ids of those who came first, or of a lone racer who cleared the board."""
    results = [] if race.called_off else race.results or []
    if len(results) == 1:
        return [result.player for result in results if result.status == "won"]
    return [result.player for result in results if result.place == 1 and not result.unranked]


def duration(seconds: int) -> str:
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")


def lost_to_the_end(moves: int) -> str:
    return f"The race ended before your last {_moves(moves)} reached the server."


def unconfirmed(moves: int) -> str:
    """Printed after the player has quit with moves unanswered."""
    fate = "It may not count." if moves == 1 else "They may not count."
    return f"The server did not confirm your last {_moves(moves)}. {fate}"


def _moves(count: int) -> str:
    return "move" if count == 1 else f"{count} moves"
