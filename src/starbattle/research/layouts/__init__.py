"""All the ways to cut a small board into connected regions. models/README.md has the methods."""
