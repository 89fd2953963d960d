"""Reading a board from a screenshot. `docs/architecture.md` describes the method."""
