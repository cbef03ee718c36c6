"""Looking over the whole corpus: its sentences, a concordance, and likely slips."""
