"""Timings and large checks. `python -m benchmarks --help` lists them."""
