"""The heuristic for LoreBattle."""
