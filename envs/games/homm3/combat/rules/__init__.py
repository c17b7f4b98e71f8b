"""The rules of a fight. `flow` is the way in."""
