"""The rules: `flow` says who moves and what is legal, and each other file is a chapter."""
