"""The compiled core: a position, and the propagators that decide its cells and say why."""
