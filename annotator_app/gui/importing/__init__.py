"""Dialogs for importing."""
