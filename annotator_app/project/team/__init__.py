"""Copies of one project in several hands: dealing them out, and bringing the work together."""
