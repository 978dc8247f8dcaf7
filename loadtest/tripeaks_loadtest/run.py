"""A run as its master sees it, from the first reading of the server to the verdict."""

import sys
import time
from pathlib import Path

from locust.env import Environment

from tripeaks_loadtest import options, report, verdict
from tripeaks_loadtest.capacity import Climb
from tripeaks_loadtest.effort import Effort
from tripeaks_loadtest.readings import summary
from tripeaks_loadtest.scraping import Scraper


class Run:
    """Locust's web page can start one run after another. This follows the latest."""

    def __init__(self, environment: Environment, effort: Effort) -> None:
        assert environment.runner
        self._environment, self._runner, self._effort = environment, environment.runner, effort
        urls = options.read_urls(options.of(environment).metrics_url)
        self._scraper = Scraper(self._runner, urls)
        self._launched_at = int(time.time())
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
        self.mistake = ""
        """What was wrong with the flags, if that ended the run."""

    def climb(self) -> Climb:
        if self._climb is None:
            chosen = options.of(self._environment)
            self._climb = Climb(self._runner, chosen, self._effort, self._scraper)
        return self._climb

    def _verdict(self) -> str:
        if self.mistake:
            return verdict.FAILED + self.mistake
        finding = self._climb.finding if self._climb else None
        players = self._scraper.most_players
        return verdict.judge(self._runner, options.of(self._environment), players, finding)

    def _tell_the_web_pages_verdict(self, **_: object) -> None:
        if self._environment.web_ui:
            self._say(self._verdict())

    def _set_exit_code(self, **_: object) -> None:
        self._environment.process_exit_code = int(self._verdict().startswith(verdict.FAILED))

    def _conclude(self, **_: object) -> None:
        """Comes after locust's own tables, so that the verdict is the last line."""
        readings, outcome = self._scraper.readings, self._verdict()
        if cost := summary(readings):
            self._say(cost)
        page = Path(options.of(self._environment).html_file or "")
        # After SIGTERM locust writes no report, and the file may be an earlier run's.
        if page.is_file() and page.stat().st_mtime >= self._launched_at:
            finding = self._climb.finding if self._climb else None
            html = report.with_findings(page.read_text("utf-8"), outcome, readings, finding)
            page.write_text(html, "utf-8")
            self._say(f"Report: {page}")
        self._say(outcome)

    def _say(self, line: str) -> None:
        has_json = options.of(self._environment).json
        print(line, file=sys.stderr if has_json else sys.stdout, flush=True)
