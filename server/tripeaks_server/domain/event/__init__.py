"""The same deals for everybody, at set times."""
