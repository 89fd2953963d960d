"""The rules as a CP-SAT model. Nothing outside this package imports ortools."""
