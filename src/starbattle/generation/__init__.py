"""Making puzzles: place stars, grow regions, reshape them, certify."""
