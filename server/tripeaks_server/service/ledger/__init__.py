"""What finished races add up to: records, history, rivals, standings and streaks."""
