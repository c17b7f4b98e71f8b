"""The heroes, their cards, and what the cards' keywords mean."""
