"""The corpora that benchmarks read, each with the column that is annotated."""

from pathlib import Path

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import Document, read_document

COLUMNS = {
    "wsj": Layer.XPOS,
    "en_ewt": Layer.XPOS,
    "wo_wtb": Layer.UPOS,
    "mt_mudt": Layer.XPOS,
    "ug_udt": Layer.UPOS,
    "la_perseus": Layer.XPOS,
    "brown": Layer.XPOS,
    "vi_vtb": Layer.UPOS,
    "zh_gsdsimp": Layer.UPOS,
    "hbo_ptnk": Layer.UPOS,
}
MAIN = list(COLUMNS)[:6]
FIVE = MAIN[:5]
"""Those on which savings and forecasts are measured."""


def read(corpora: Path, name: str, part: str) -> Document:
    return read_document(corpora / name / f"{part}.conllu", COLUMNS[name])
