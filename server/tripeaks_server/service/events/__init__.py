"""Events: organising one, taking part, and its standings."""
