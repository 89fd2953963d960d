"""One drawing of a board, and the many places where it is shown."""
