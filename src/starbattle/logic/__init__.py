"""Reasoning like a person: steps, hints, explanations and ratings."""
