"""The board for variants and for sides past 64, as plain lists of units and of neighbours.

Each propagator has a sweep here too. On a classic board it decides the same cells as its sweep
over masks does, only more slowly.
"""
