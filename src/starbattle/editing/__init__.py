"""Changing a board that someone has drawn: repairing it, or completing it round locked regions."""
