"""Dialogs for tags, the tagset and token repair."""
