"""The one way to play a match: who plays, and what is kept of each episode."""
