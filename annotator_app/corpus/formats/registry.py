"""The formats that a corpus can be written in."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Final, NamedTuple, TextIO

from annotator_app.corpus.formats import conllu, jsonl, word_tag
from annotator_app.corpus.formats.tables import delimited, xlsx
from annotator_app.corpus.sentence import TaggedSentence
from annotator_app.errors import UserError


class Writer(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Iterable[TaggedSentence], TextIO], None]
    keeps_everything: bool = False
    """Whether it carries a CoNLL-U source's other columns and comments."""
    lacks: tuple[str, ...] = ()


WRITERS: Final[Mapping[str, Writer]] = {
    "conllu": Writer("CoNLL-U", ".conllu", conllu.write, keeps_everything=True),
    "jsonl": Writer("JSON Lines", ".jsonl", jsonl.write),
    "tsv": Writer("TSV", ".tsv", delimited.write_tsv),
    "csv": Writer("CSV", ".csv", delimited.write_csv),
    "xlsx": Writer("Excel workbook", ".xlsx", xlsx.write),
    "tagged": Writer(
        "word/TAG text", ".txt", word_tag.write, lacks=("sentence ids", "which tags are confirmed")
    ),
}


def writer_for(path: Path, file_format: str | None = None) -> Writer:
    if file_format is not None:
        if file_format not in WRITERS:
            raise UserError(
                f"Cannot write the format {file_format!r}: choose from {', '.join(WRITERS)}."
            )
        return WRITERS[file_format]
    for writer in WRITERS.values():
        if path.suffix.lower() == writer.suffix:
            return writer
    choices = " or ".join(writer.suffix for writer in WRITERS.values())
    raise UserError(f"Cannot write {path}: a corpus is written as {choices}.")
