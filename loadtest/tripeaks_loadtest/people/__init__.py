"""What one simulated person does, in each kind of race. Nothing here knows locust."""
