"""The test file that a project may have attached. Nothing that trains or ranks reads it."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from annotator_app.corpus.sentence import Tags
from annotator_app.project.log.tag_names import TagNames
from annotator_app.project.store import Store


class GoldFile(NamedTuple):
    name: str
    words: Sequence[Sequence[str]]
    tags: Sequence[Tags]


def gold_file(store: Store) -> GoldFile | None:
    """Its tags follow the project's through renaming and merging."""
    if not (rows := store.database.rows("SELECT name, sentences FROM gold ORDER BY id LIMIT 1")):
        return None
    stored, names = json.loads(rows[0][1]), TagNames(store)
    tags = [names.today(its_tags, stored["after_event"]) for its_tags in stored["tags"]]
    return GoldFile(rows[0][0], stored["words"], tags)


def gold_name(store: Store) -> str | None:
    name: str | None = store.database.value("SELECT name FROM gold ORDER BY id LIMIT 1")
    return name


def replace_gold_file(store: Store, gold: GoldFile | None) -> None:
    """This may be done beside an open window, which reads the test file only to measure."""
    with store.database.transaction(stamped=False):
        store.database.execute("DELETE FROM gold")
        if gold:
            last = store.database.value("SELECT coalesce(max(id), 0) FROM event")
            sentences = json.dumps({"words": gold.words, "tags": gold.tags, "after_event": last})
            name = gold.name.encode(errors="replace").decode()  # A file's need not be Unicode.
            store.database.execute(
                "INSERT INTO gold (name, sentences) VALUES (?, ?)", (name, sentences)
            )
