"""The unit cards and their abilities, which every engine reads."""
