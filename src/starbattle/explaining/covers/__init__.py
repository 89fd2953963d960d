"""Covers: weights on units and tiles that leave too little room for a star, or none to spare."""
