"""Random layouts of any size, and how rare the unique ones are. models/README.md has the methods."""
