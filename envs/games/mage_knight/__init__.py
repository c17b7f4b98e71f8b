"""Mage Knight Lands of Conquest, on a hex grid."""
