"""A run as its master sees it, from the first reading of the server to the verdict."""

import sys
import time
from pathlib import Path

from locust.env import Environment

from tripeaks_loadtest import options, report, verdict
from tripeaks_loadtest.capacity import Climb
from tripeaks_loadtest.effort import Efforts
from tripeaks_loadtest.readings import summary
from tripeaks_loadtest.scraping import Scraper
from tripeaks_loadtest.verdict import Verdict


class Run:
    """Locust's web page can start one run after another. This follows the latest."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner
        self._environment, self._runner = environment, environment.runner
        self._efforts = Efforts(environment)
        self._scraper = Scraper(
            self._runner, options.read_urls(options.of(environment).metrics_url)
        )
        self._launched_at = time.time()
        self.reset()
        for hook, listener in (
            (environment.events.test_start, self._scraper.start),
            (environment.events.test_stopping, self._scraper.stop),
            (environment.events.test_stop, self._tell_the_web_pages_verdict),
            (environment.events.quitting, self._set_exit_code),
            (environment.events.quit, self._conclude),
        ):
            hook.add_listener(listener)  # type: ignore[no-untyped-call]

    def reset(self) -> None:
        self._climb: Climb | None = None
        self._mistakes: list[str] = []

    def climb(self) -> Climb:
        if self._climb is None:
            self._climb = Climb(self._runner, options.of(self._environment), self._efforts)
        return self._climb

    def give_up(self, why: str) -> None:
        self._mistakes.append(why)

    def _verdict(self) -> Verdict:
        if self._mistakes:
            return Verdict(self._mistakes)
        finding = self._climb.finding if self._climb else None
        players = self._scraper.most_players
        return verdict.judge(self._runner, options.of(self._environment), players, finding)

    def _tell_the_web_pages_verdict(self, **_: object) -> None:
        if self._environment.web_ui:
            self._say(str(self._verdict()))

    def _set_exit_code(self, **_: object) -> None:
        outcome = self._verdict()
        outcome.log()
        self._environment.process_exit_code = 1 if outcome.misses else 0

    def _conclude(self, **_: object) -> None:
        """Comes after locust's own tables, so that the verdict is the last line."""
        readings, outcome = self._scraper.readings, self._verdict()
        if cost := summary(readings):
            self._say(cost)
        html_file = options.of(self._environment).html_file
        # After SIGTERM locust writes no report, and the file may be an earlier run's.
        if html_file and _is_written_since(page := Path(html_file), self._launched_at):
            html = page.read_text("utf-8")
            page.write_text(report.with_findings(html, str(outcome), readings), "utf-8")
            self._say(f"Report: {page}")
        self._say(str(outcome))

    def _say(self, line: str) -> None:
        has_json = options.of(self._environment).json
        print(line, file=sys.stderr if has_json else sys.stdout, flush=True)


def _is_written_since(page: Path, instant: float) -> bool:
    return page.is_file() and page.stat().st_mtime >= int(instant)
