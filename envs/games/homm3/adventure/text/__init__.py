"""An adventure in words: its rules, its questions, what each thing does, and the position."""
