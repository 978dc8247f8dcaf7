"""The published specs, generated from the wire models and the route table."""
