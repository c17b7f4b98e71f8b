"""The heuristic for the three scenarios."""
