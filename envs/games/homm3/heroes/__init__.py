"""Heroes and their cards, in a fight or out of one. How cards act on a fight is in `combat.rules`."""
