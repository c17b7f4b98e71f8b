"""The figures as compiled rules read them, and the readers of their data files."""
