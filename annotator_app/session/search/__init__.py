"""Looking things up in the corpus."""
