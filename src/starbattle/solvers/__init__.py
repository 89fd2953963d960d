"""Two independent ways to find solutions: a CP-SAT model, and backtracking."""
