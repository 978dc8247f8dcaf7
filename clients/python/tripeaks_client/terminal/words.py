"""Rules, figures and verdicts in plain words."""

import unicodedata

from tripeaks_protocol.base import Status
from tripeaks_protocol.games import GameName
from tripeaks_protocol.rooms import Progress, Result
from tripeaks_protocol.settings import Settings

ALL_LINKS = 156
GAMES: dict[GameName, str] = {"tri_peaks": "Tri Peaks", "triple_scorpion": "Triple Scorpion"}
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
HOW_TO_PLAY: dict[GameName, str] = {
    "tri_peaks": "Play a face-up card one higher or one lower than the waste, or draw. "
    "An Ace is next to both King and 2.",
    "triple_scorpion": "Move any face-up card, with all that lies on it, onto the next higher "
    "card of its suit. A run from King to Ace leaves.",
}


def printable(text: str) -> str:
    """Text without the control characters that a terminal would obey."""
    return "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in text)


def sentence(text: str) -> str:
    # An address or a path at the start keeps its case.
    is_a_word = text.partition(" ")[0].replace("'", "").isalpha()
    return printable((text[0].upper() + text[1:] if is_a_word else text).rstrip(".") + ".")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def clock(ms: int) -> str:
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def stopwatch(ms: int) -> str:
    return f"{clock(ms)}.{ms // 10 % 100:02}"


def deciding_time(result: Result, settings: Settings) -> str:
    """The time that ranks equal scores. Empty under a scoring in which none does."""
    if settings.scoring != "time":
        return ""
    return stopwatch(result.elapsed_ms if result.reached_ms is None else result.reached_ms)


def figure(counts: Progress | Result, settings: Settings) -> str:
    if settings.game == "triple_scorpion":
        return counted(counts.score + ALL_LINKS, "link")
    return f"{counts.score} pts" if settings.scoring == "streak" else f"{counts.cards_left} left"


def rules(settings: Settings) -> str:
    goals = {
        "time": "The first to clear the board wins",
        "cards": "The most cards win" if settings.game == "tri_peaks" else "The most links win",
        "streak": "Long streaks score most",
    }
    options, penalty = dict(settings.options), settings.undo_penalty_s
    undo = f"An undo costs {_duration(penalty)}." if penalty else "Undo is free."
    sentences = [
        f"{goals[settings.scoring]}, within {_duration(settings.time_limit_s)}.",
        settings.scoring == "streak"
        and ("Draws are free." if settings.free_draws else "A draw costs 5."),
        options.get("extra_row") and "There is an extra row.",
        options.get("alternate_colors") and "Colours must alternate.",
        undo if settings.undo else "No undo.",
        settings.deal.kind == "winnable" and "Every deal can be won.",
        settings.deal.kind in ("seed", "deck") and "The host chose this deal, and may know it.",
    ]
    return " ".join(each for each in sentences if each)


def _duration(seconds: int) -> str:
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")
