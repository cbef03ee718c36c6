"""word/TAG and word_TAG text, a sentence a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, TextIO

from annotator_app.corpus.composing import Composer
from annotator_app.corpus.sentence import Sentence, TaggedSentence
from annotator_app.corpus.source import Source
from annotator_app.errors import UserError
from annotator_app.wording import counted

TOKEN: Final = re.compile(r"[^ \t\r\n]+")
_SEPARATORS: Final = "/_|"
_SAMPLE_CHARACTERS: Final = 20_000


def split(token: str, separator: str) -> tuple[str, str | None]:
    """At the last separator that has something on both sides."""
    at = token.rfind(separator, 1, -1)
    return (token, None) if at < 0 else (token[:at], token[at + 1 :])


def tags_among(tokens: Sequence[str], separator: str) -> list[str]:
    return [tag for token in tokens if (tag := split(token, separator)[1])]


def likeliest_separator(tokens: Sequence[str]) -> str:
    return max(_SEPARATORS, key=lambda separator: len(tags_among(tokens, separator)))


class TokenReader:
    """Splits tokens into a composer, and remembers those that had no tag."""

    def __init__(self, source: Source) -> None:
        sample = TOKEN.findall(source.text[:_SAMPLE_CHARACTERS])
        self._source = source
        self._separator = source.layout.separator or likeliest_separator(sample)
        self._n_bare, self._first_bare = 0, ""
        self.composer = Composer(source)
        source.found(separator=self._separator)

    def split(self, token: str) -> tuple[str, str | None]:
        return split(token, self._separator)

    def add(self, line: int, token: str) -> None:
        word, tag = self.split(token)
        self.composer.add(line, word, tag)
        if tag is None:
            self._n_bare += 1
            self._first_bare = self._first_bare or f"“{word[:30]}” in line {line}"

    def report(self) -> None:
        if self._n_bare:
            extent = counted(self._n_bare, "word")
            self._source.note(f"has {extent} with no tag, beginning with {self._first_bare}")


def read(source: Source) -> Iterator[Sentence]:
    tokens = TokenReader(source)
    for number, line in source.lines():
        for token in TOKEN.finditer(line):
            tokens.add(number, token[0])
        yield from tokens.composer.finish()
    tokens.report()


def write(sentences: Iterable[TaggedSentence], out: TextIO) -> None:
    for sentence in sentences:
        tokens = []
        for word, tag in zip(sentence.words, sentence.tags, strict=True):
            tokens.append(token := f"{word}/{tag or '_'}")
            if not TOKEN.fullmatch(token) or split(token, "/")[0] != word:
                raise UserError(
                    f"word/TAG text cannot hold a space in a word or a slash in a tag, as "
                    f"“{token}” of sentence {sentence.name} has. Choose another format."
                )
        out.write(" ".join(tokens) + "\n")
