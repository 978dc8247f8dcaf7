"""The load test, for `locust -f loadtest/locustfile.py`."""

from tripeaks_loadtest.locustfile import DailyRacer, EventRacer, Pupil, QuickRacer, Visitor

__all__ = ["DailyRacer", "EventRacer", "Pupil", "QuickRacer", "Visitor"]
