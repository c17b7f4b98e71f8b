"""The heuristic for The City of Kings."""
