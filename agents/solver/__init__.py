"""Exact values under best play, for set-ups without secrets."""
