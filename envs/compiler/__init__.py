"""Turns rules written in Python into machine code. docs/architecture.md describes the stages.

A rule's bytecode is translated to LLVM's assembly language, which LLVM optimises into object code for the cache.
A warm start only loads that code.
"""
