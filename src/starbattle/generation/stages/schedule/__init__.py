"""Reshaping by schedule, for large boards with much room.

Annealing on logic works only where the solve has got to, and leaves the last regions whatever is
left over. Here each region has a turn in a planned solve, and whether a cell suits its region's
turn is plain from the stars round it. So the end of the solve is shaped along with its start.
"""
