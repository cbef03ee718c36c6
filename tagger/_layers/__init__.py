"""Tagging in several layers at once.

Each word has a *beam* of its likeliest analyses, which one layer after another extends: first
the layers of tags and features (`choices`), then the lemma (`lemmas`) and the gloss (`glosses`).
What was confirmed of each form is kept in a `lexicon`, from which each layer takes its candidates.
"""
