"""Random layouts of any size, and how rare the unique ones are. See models/README.md."""
