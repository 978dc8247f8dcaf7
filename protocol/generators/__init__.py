"""What `scripts/generate` makes of the protocol's models. None of this is in the wheel."""
