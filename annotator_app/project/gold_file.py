"""The test file that a project may have attached. Nothing that trains or ranks reads it."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.sentence import Tags
from annotator_app.project.log.tag_names import TagNames
from annotator_app.project.store import Store


class GoldFile(NamedTuple):
    name: str
    words: Sequence[Sequence[str]]
    layers: Mapping[Layer, Sequence[Tags]]
    """Those that it has of the project's."""


def gold_file(store: Store) -> GoldFile | None:
    """Its tags follow the project's through renaming and merging."""
    if not (rows := store.database.rows("SELECT name, sentences FROM gold ORDER BY id LIMIT 1")):
        return None
    stored, layers = json.loads(rows[0][1]), {}
    for layer in (layer for layer in store.layers() if layer in stored["layers"]):
        names = TagNames(store, layer)
        layers[layer] = [
            names.today(tags, stored["after_event"]) for tags in stored["layers"][layer]
        ]
    return GoldFile(rows[0][0], stored["words"], layers)


def gold_name(store: Store) -> str | None:
    name: str | None = store.database.value("SELECT name FROM gold ORDER BY id LIMIT 1")
    return name


def replace_gold_file(store: Store, gold: GoldFile | None) -> None:
    """This may be done beside an open window, which reads the test file only to measure."""
    with store.database.transaction(stamped=False):
        store.database.execute("DELETE FROM gold")
        if gold:
            last = store.database.value("SELECT coalesce(max(id), 0) FROM event")
            sentences = json.dumps(
                {"words": gold.words, "layers": gold.layers, "after_event": last}
            )
            name = gold.name.encode(errors="replace").decode()  # A file's need not be Unicode.
            store.database.execute(
                "INSERT INTO gold (name, sentences) VALUES (?, ?)", (name, sentences)
            )
