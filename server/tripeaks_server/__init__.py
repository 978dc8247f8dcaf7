"""The Tri Peaks Challenge server."""
