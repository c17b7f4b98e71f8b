"""The rules, a chapter to a file. `flow` says who moves, what is legal and where each action leads."""
