"""SQL for the table that has each word's tag in each layer."""

from collections.abc import Sequence
from typing import Final

from annotator_app.corpus.layers import Layer

HAS_A_GAP: Final = """EXISTS (
    SELECT 1 FROM live_word w CROSS JOIN live_layer
    LEFT JOIN annotation a ON a.word_id = w.id AND a.layer = live_layer.name
    LEFT JOIN tag ON tag.id = a.tag_id
    WHERE w.sentence_id = s.id AND (tag.id ISNULL OR tag.is_removed))"""
"""Whether a word of the sentence `s` lacks a tag in some layer."""


def columns_of(layers: Sequence[Layer], columns: str) -> tuple[str, str]:
    """What to select for each layer, and what to join to the words `w` for it.

    Args:
        columns: With `{0}` for the layer's row of `annotation`.
    """
    join = "LEFT JOIN annotation {0} ON {0}.word_id = w.id AND {0}.layer = '{0}'"
    return ", ".join(map(columns.format, layers)), " ".join(map(join.format, layers))


def setting(rows: str) -> str:
    """The statement that gives words their tags. `rows` has word, layer, tag and annotator."""
    return f"""INSERT INTO annotation (word_id, layer, tag_id, annotator_id) {rows}
               ON CONFLICT (word_id, layer)
               DO UPDATE SET tag_id = excluded.tag_id, annotator_id = excluded.annotator_id"""
