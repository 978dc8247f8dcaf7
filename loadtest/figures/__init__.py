"""Scripts that print the manual's figures about solvers and bots."""
