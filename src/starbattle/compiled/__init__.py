"""What compiled code needs, and nothing of Star Battle. Only this package imports numba."""
