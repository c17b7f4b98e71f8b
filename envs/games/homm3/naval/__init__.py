"""NavalCombat: two armies on the naval board."""
