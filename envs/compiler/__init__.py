"""Turns rules written in Python into machine code.

Numba translates each rule to LLVM. A game's rules are then linked and optimised once, as a whole, and cached as
one object file. A warm start loads that file and never imports Numba.
"""
