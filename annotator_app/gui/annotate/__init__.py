"""The page on which a sentence is tagged."""
