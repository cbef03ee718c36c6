"""Training and ranking in the background, and the models that come of it."""
