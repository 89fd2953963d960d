"""Level 4 on tallies: how many stars a region has in a band of lines.

Marks cannot hold such knowledge, so it is kept in a ledger until it decides a cell.
"""
