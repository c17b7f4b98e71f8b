"""Run by each Python that the tests start. Few live long, and walking their modules for garbage costs a third of it."""

import atexit
import gc

gc.set_threshold(50_000)
atexit.register(gc.freeze)  # or the interpreter takes every module apart on its way out
