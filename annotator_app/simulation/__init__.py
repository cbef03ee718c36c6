"""A simulated annotator and clock that drive the real session; experiments and their plots."""
