"""What comes of an experiment: results, measures, tables and plots."""
