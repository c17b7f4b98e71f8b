"""The chances in a position, the best move, and what an agent's choices cost it."""
