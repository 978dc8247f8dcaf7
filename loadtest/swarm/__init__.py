"""The locust load test. Importing locust patches the whole process, so `launch` never does."""
