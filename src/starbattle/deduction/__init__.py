"""A position, and the rules of levels 1 to 3 that decide its cells, each with its argument."""
