"""The rules for a hero's own cards."""
