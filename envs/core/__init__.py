"""The game contract: records, chance, events, layouts and positions."""
