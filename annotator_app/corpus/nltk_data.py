"""Corpora that are installed in the user's NLTK data. Nothing is downloaded."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from annotator_app.corpus.formats.sentence_builder import SentenceBuilder
from annotator_app.corpus.formats.source import Source
from annotator_app.corpus.sentence import Sentence
from annotator_app.errors import UserError

PREFIX: Final = "nltk:"
_TRACE: Final = "-NONE-"


def is_nltk_name(path: Path) -> bool:
    return str(path).startswith(PREFIX)


def installed() -> list[str]:
    """The names of those that have tagged sentences or raw text."""
    import nltk.data

    names = set()
    for folder in nltk.data.path:
        with suppress(OSError):
            names |= {
                entry.name.removesuffix(".zip") for entry in Path(folder, "corpora").iterdir()
            }
    return sorted(name for name in names if _reader_class(name))


def _reader_class(name: str) -> Any:
    import nltk.corpus
    from nltk.corpus.reader import PlaintextCorpusReader

    # Asking a lazy loader for any attribute would load its corpus, which may take long.
    loader = vars(nltk.corpus).get(name)
    kind = getattr(loader, "__dict__", {}).get("_LazyCorpusLoader__reader_cls", type(loader))
    is_of_use = hasattr(kind, "tagged_sents") or issubclass(kind, PlaintextCorpusReader)
    return kind if is_of_use else None


class Corpus:
    """Read by NLTK's own reader for it."""

    def __init__(self, path: Path) -> None:
        import nltk.corpus

        self._path, self.name = path, str(path).removeprefix(PREFIX)
        if self.name not in (names := installed()):
            choices = f"It has {', '.join(names)}." if names else "It has none."
            raise UserError(
                f"Your NLTK data has no corpus of sentences called {self.name}. {choices}"
            )
        self.is_tagged = hasattr(_reader_class(self.name), "tagged_sents")
        self._reader = getattr(nltk.corpus, self.name)

    def file_ids(self) -> list[str]:
        return self._ask("fileids")

    def raw(self, file_id: str) -> bytes:
        return "".join(self._ask("raw", file_id)).encode(errors="replace")

    def read_tagged(self, source: Source, file_id: str) -> Iterator[Sentence]:
        """Faults are placed by the number of the sentence."""
        builder = SentenceBuilder(source)
        for number, sentence in enumerate(self._ask("tagged_sents", file_id), 1):
            for word, tag, *_ in sentence:
                if tag != _TRACE:
                    builder.add(number, word, tag)
            yield from builder.finish()

    def _ask(self, method: str, *arguments: str) -> list[Any]:
        try:
            return list(getattr(self._reader, method)(*arguments))
        except Exception as error:
            cause = " ".join(str(error).replace("*", "").split())[:200]
            raise UserError(
                f"NLTK cannot read {self._path} ({type(error).__name__}: {cause})."
            ) from error
