"""Splitting raw text into sentences and words, in any script, with nothing downloaded."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Final

import regex

from annotator_app import limits
from annotator_app.corpus.formats.read_options import Tokenizer
from annotator_app.errors import Progress

Span = tuple[int, int]

_ABBREVIATIONS: Final = frozenset(
    ("mr", "mrs", "ms", "dr", "prof", "st", "mt", "jr", "sr", "mme", "vs", "cf", "e.g", "i.e")
)
_LEARNT_FROM_CHARACTERS: Final = 2_000_000
_TOO_SHORT_TO_LEARN_FROM: Final = 10_000
"""In less text than this, Punkt takes short words that end a sentence for abbreviations."""

# Sentence_Terminal lacks the Greek question mark, the Hebrew sof pasuq and the Tibetan shad.
_TERMINAL: Final = r"[\p{Sentence_Terminal}\u037e\u05c3\u0f0d]"
_CLOSER: Final = r"[\p{Pe}\p{Pf}\"']"
SENTENCE_END: Final = regex.compile(
    rf"(?<!{_TERMINAL}){_TERMINAL}++{_CLOSER}*(?=\s|$)|[。！？]+{_CLOSER}*"
)
_SMALL_LETTER_NEXT: Final = regex.compile(r"\s*\p{Ll}")
_AFTER_ABBREVIATION: Final = regex.compile(r"[,;:]|\s+\p{Ll}")
# Punkt knows only straight quotes. Each replacement is one character, so positions hold.
_STRAIGHT_QUOTES: Final = str.maketrans("“”„«»‘’", '"""""\'\'')

_LETTERS: Final = r"[\p{L}\p{N}\p{M}\p{Co}\p{Cn}_\u00ad\u200c\u200d\u2060]+"
_WORD: Final = regex.compile(
    rf"""
      (?:https?://|www\.)\S*[\w/]
    | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    | (?:\p{{L}}\.){{2,}}
    | {_LETTERS}(?:(?:['’·‐\-׳״]|(?<=\d)[.,:/](?=\d)){_LETTERS})*
    | ([.!?*=\-])\1+
    | (?!\s)\X
    """,
    regex.VERBOSE,
)


class Segmenter:
    """NLTK's Punkt, trained on the text at hand, decides full stops. Other marks need no model."""

    def __init__(self, paragraphs: Sequence[str], tokenizer: Tokenizer, progress: Progress) -> None:
        # Importing NLTK takes about a second, and only raw text needs it.
        from nltk.tokenize.destructive import NLTKWordTokenizer
        from nltk.tokenize.punkt import PunktSentenceTokenizer, PunktTrainer

        trainer = PunktTrainer()
        sample = "\n\n".join(paragraphs)[:_LEARNT_FROM_CHARACTERS].translate(_STRAIGHT_QUOTES)
        progress(0)
        if len(sample) >= _TOO_SHORT_TO_LEARN_FROM:
            trainer.train(sample)
        parameters = trainer.get_params()
        parameters.abbrev_types |= _ABBREVIATIONS
        self._abbreviations: set[str] = parameters.abbrev_types
        self._punkt = PunktSentenceTokenizer(parameters)
        self._treebank = NLTKWordTokenizer() if tokenizer is Tokenizer.TREEBANK else None

    def sentences(self, paragraph: str) -> Iterator[Span]:
        spans = self._punkt.span_tokenize(paragraph.translate(_STRAIGHT_QUOTES))
        punkt_ends = {end for _, end in spans}
        cuts = [0]
        for mark in SENTENCE_END.finditer(paragraph):
            runs_on = _SMALL_LETTER_NEXT.match(paragraph, mark.end())
            if "." in mark[0]:
                # A small letter after it means nothing in text that does without capitals.
                is_capitalised = not _SMALL_LETTER_NEXT.match(paragraph, cuts[-1])
                is_end = mark.end() in punkt_ends and not (runs_on and is_capitalised)
            else:
                is_end = not runs_on
            if is_end and mark.end() < len(paragraph):
                cuts.append(mark.end())
        return pairwise([*cuts, len(paragraph)])

    def words(self, paragraph: str, sentence: Span) -> list[Span]:
        """One more than a sentence may have, at most."""
        spans = self._unicode_words(paragraph, sentence)
        if self._treebank and len(spans) <= limits.WORDS_IN_A_SENTENCE:
            # It gives spans, so nothing is rewritten. They fail where it has confused quotes.
            text = paragraph[slice(*sentence)].replace("’", "'")
            with suppress(ValueError, IndexError):
                found = self._treebank.span_tokenize(text)
                return [(sentence[0] + start, sentence[0] + stop) for start, stop in found]
        return spans

    def _unicode_words(self, paragraph: str, sentence: Span) -> list[Span]:
        spans: list[Span] = []
        for match in _WORD.finditer(paragraph, *sentence):
            if len(spans) > limits.WORDS_IN_A_SENTENCE:
                break
            start, stop = match.span()
            inner_stop = match[0] == "." and stop < sentence[1] and spans and spans[-1][1] == start
            if inner_stop and self._is_abbreviation(paragraph, spans[-1]):
                start = spans.pop()[0]
            spans.append((start, stop))
        return spans

    def _is_abbreviation(self, paragraph: str, span: Span) -> bool:
        """Whether a full stop that follows this word in mid-sentence belongs to it."""
        word = paragraph[slice(*span)]
        if word.lower() in self._abbreviations or (len(word) == 1 and word.isupper()):
            return True
        return word.isalpha() and bool(_AFTER_ABBREVIATION.match(paragraph, span[1] + 1))
