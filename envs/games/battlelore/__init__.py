"""BattleLore with the tactical-card variant."""
