"""The rules: `flow` says who moves and what is legal, and each other file is a chapter.

The busiest rules join conditions with `&` and `|`, because a branch that the processor cannot foresee costs more than
working out both sides.
"""
