"""Tagsets and lexicons."""
