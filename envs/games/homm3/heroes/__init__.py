"""Heroes and their cards: the catalogue, a hero's piles, and playing cards in a fight."""
