"""The commands for researchers: evaluate, simulate and diagnose."""
