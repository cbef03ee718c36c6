"""The beginning of a file, by which its format is told."""

from functools import cached_property
from itertools import islice
from typing import Final

from annotator_app import limits
from annotator_app.corpus.formats.source import Source
from annotator_app.corpus.formats.tables.columns import is_markup
from annotator_app.files.text_encoding import BOM

SAMPLE_CHARACTERS: Final = 20_000
MOST: Final = 0.7
"""The share of a sample's lines or words that must look like a format."""
_SAMPLE_LINES: Final = 300


def sample_lines(source: Source) -> list[str]:
    """Without blank lines or markup."""
    lines = (line for _, line in source.lines() if line.strip() and not is_markup(line))
    return [line[: 2 * limits.CHARACTERS_IN_A_WORD] for line in islice(lines, _SAMPLE_LINES)]


class Sample:
    """The source is decoded only once its text is asked for."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def text(self) -> str:
        return self.source.text[:SAMPLE_CHARACTERS].lstrip(BOM).strip()

    @cached_property
    def lines(self) -> list[str]:
        return [line.strip() for line in sample_lines(self.source)]

    @property
    def first_line(self) -> str:
        """That is no comment."""
        return next((line for line in self.lines if not line.startswith("#")), "")
