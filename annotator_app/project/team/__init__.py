"""Copies of one project in several hands: handing them out, and bringing the work together."""
