"""Quick races: `matching` seats those who ask, and `lineups` finds their deal and stand-ins."""
