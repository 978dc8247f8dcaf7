"""The load test, for `locust -f loadtest/locustfile.py`."""

from tripeaks_loadtest.locustfile import DailyRacer, Pupil, QuickRacer, Visitor

__all__ = ["DailyRacer", "Pupil", "QuickRacer", "Visitor"]
