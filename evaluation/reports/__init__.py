"""Summaries as tables, plots and a page."""
