"""A module for each corpus format, and the registry that lists them."""
