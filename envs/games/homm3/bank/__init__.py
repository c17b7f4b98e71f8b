"""CreatureBank: one fight for a bank's reward."""
