"""The battle and its legal actions, as data."""
