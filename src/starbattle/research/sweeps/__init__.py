"""Experiments: one function, run over many puzzles or settings, into a table."""
