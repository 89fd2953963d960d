"""Solving as a person would: the techniques, and the hints, explanations and ratings from them."""
