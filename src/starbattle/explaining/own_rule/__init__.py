"""Steps that rest on a rule of the user's own."""
