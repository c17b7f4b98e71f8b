"""The rules of NavalCombat around its fight."""
