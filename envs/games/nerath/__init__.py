"""Conquest of Nerath, with house rules that let heroes gain levels."""
