"""Heuristics for the calibration games."""
