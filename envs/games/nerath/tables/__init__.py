"""The pieces and troops that both games share, and the readers of the data files."""
