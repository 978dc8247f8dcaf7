"""A Redis client that batches across callers. It knows nothing of the game."""
