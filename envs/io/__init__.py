"""Errors, names, and reading and writing files."""
