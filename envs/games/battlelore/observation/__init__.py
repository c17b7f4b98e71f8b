"""The battle as numbers, from one side of the table."""
