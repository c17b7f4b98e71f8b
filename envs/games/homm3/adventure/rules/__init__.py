"""The rules of the map, a file for each chapter. flow.py says who moves, what is legal and what an action does."""
