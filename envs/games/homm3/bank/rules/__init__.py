"""The rules of a raid around its fight."""
