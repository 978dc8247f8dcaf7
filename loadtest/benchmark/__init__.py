"""What a move costs here, against two peers: `python -m loadtest.benchmark`. Linux, two cores."""
