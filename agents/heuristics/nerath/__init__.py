"""Heuristics for Conquest of Nerath."""
