"""The campaign of `NerathDelve`."""
