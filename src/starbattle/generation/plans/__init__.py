"""Plans: everything, besides the seed, that decides which puzzle comes out."""
