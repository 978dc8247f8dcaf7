"""Commands that measure the server and its solvers."""
