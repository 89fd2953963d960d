"""A position, and the compiled propagators that decide its cells and say why."""
