"""The corpora that benchmarks read, each with the column that is annotated."""

from pathlib import Path

from annotator_app.corpus.reading import Document, read_document
from annotator_app.corpus.sentence import Column

COLUMNS = {
    "wsj": Column.XPOS,
    "en_ewt": Column.XPOS,
    "wo_wtb": Column.UPOS,
    "mt_mudt": Column.XPOS,
    "ug_udt": Column.UPOS,
    "la_perseus": Column.XPOS,
    "brown": Column.XPOS,
    "vi_vtb": Column.UPOS,
    "zh_gsdsimp": Column.UPOS,
    "hbo_ptnk": Column.UPOS,
}
MAIN = list(COLUMNS)[:6]
FIVE = MAIN[:5]
"""Those on which savings and forecasts are measured."""


def read(corpora: Path, name: str, part: str) -> Document:
    return read_document(corpora / name / f"{part}.conllu", COLUMNS[name])
