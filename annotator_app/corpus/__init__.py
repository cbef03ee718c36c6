"""Sentences, tagsets, and the file formats that carry them."""
