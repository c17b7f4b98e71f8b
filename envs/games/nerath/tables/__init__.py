"""The pieces and troops that both games share, and the tables of the data files."""
