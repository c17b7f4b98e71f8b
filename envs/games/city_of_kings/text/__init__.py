"""The rules, a position and its actions in words."""
