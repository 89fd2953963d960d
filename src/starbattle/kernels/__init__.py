"""The hot loops, compiled by numba. Importing any module here imports numba."""
