"""Books of puzzles for printing."""
