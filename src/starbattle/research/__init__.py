"""Asking why a board is ambiguous, how likely uniqueness is, and whether to trust the answer."""
