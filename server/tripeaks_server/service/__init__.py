"""Use cases: load, let the domain decide, commit, and tell those who watch."""
