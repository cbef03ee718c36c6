"""Dialogs for exporting the corpus and the timing log."""
