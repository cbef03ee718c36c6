"""Adding layers to a project that is under way, and taking them away.

This is the lead's decision and nobody's work, so it is not logged. A layer that is taken away keeps
its annotations, which are there again if it comes back.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import chain
from typing import Final, NamedTuple

from annotator_app.corpus.formats.conllu_layers import written_values
from annotator_app.corpus.layers import TAG_LAYERS, Layer
from annotator_app.corpus.reading import Document
from annotator_app.corpus.sentence import Sentence
from annotator_app.corpus.tags.tagset import Tagset, tagset_for
from annotator_app.errors import Progress, UserError, no_progress, part_of, shares
from annotator_app.project.annotations import HAS_A_GAP
from annotator_app.project.importing import ExistingTags, TagColumns, take_in_tags
from annotator_app.project.outlines import remake_outlines
from annotator_app.project.records import SourceFile, StoredSentence
from annotator_app.project.storage.backups import back_up
from annotator_app.project.store import Store
from annotator_app.project.team.shares import disputed
from annotator_app.wording import counted, listed

_WAS_CONFIRMED: Final = """coalesce(
    (SELECT new_status = 'confirmed' AND event_id >= coalesce(
                (SELECT max(event_id) FROM repaired WHERE id = s.id), 0)
     FROM status_change WHERE sentence_id = s.id ORDER BY event_id DESC LIMIT 1),
    NOT EXISTS (SELECT 1 FROM live_word w JOIN annotation ON word_id = w.id
                JOIN live_layer ON name = layer WHERE sentence_id = s.id AND annotator_id))"""
"""Whether the log's last word on the sentence `s` is a confirm, or all its tags were imported."""


class LayerChange(NamedTuple):
    layers: Sequence[Layer]
    n_reopened: int
    n_finished: int

    def summary(self) -> str:
        summary = f"The project is annotated in {listed(self.layers)}."
        if self.n_reopened:
            extent = counted(self.n_reopened, "confirmed sentence")
            summary += f" {extent} will come back for what is new."
        if self.n_finished:
            summary += f" {counted(self.n_finished, 'sentence')} can count as confirmed again."
        return summary


def change_layers(
    store: Store,
    layers: Sequence[Layer],
    tagsets: Mapping[Layer, Tagset],
    now: datetime,
    progress: Progress = no_progress,
) -> LayerChange:
    """Earlier steps cannot be undone afterwards, so a backup comes first.

    Args:
        tagsets: For new layers. One that has none here gets one that suits the imported files.
    """
    if tuple(layers) == store.layers():
        return LayerChange(layers, 0, 0)
    if owner := store.handed_to():
        raise UserError(f"{store.path} is {owner}'s hand-out. Change the project's own layers.")
    if not layers:
        raise UserError("A project needs at least one layer.")
    back_up(store.path, now, part_of(progress, 0, 0.3), store.recovery)
    with store.transaction():
        change = _change(store, layers, tagsets, part_of(progress, 0.3, 1))
        progress(1)  # The last chance to cancel.
    return change


def adopt_layers(ours: Store, theirs: Store) -> list[Layer]:
    """Within a merge: those of another copy that this one has never had."""
    had, in_use = ours.layers(with_removed=True), theirs.layers()
    new = {n: theirs.tagset(n) for n in theirs.layers(with_removed=True) if n not in had}
    adopted = [layer for layer in new if layer in in_use]
    if adopted:
        _change(ours, [*ours.layers(), *adopted], new, no_progress)
    for layer in new.keys() - adopted:
        ours.add_layer(layer, new[layer])
        ours.database.execute("UPDATE layer SET is_removed = TRUE WHERE name = ?", (layer,))
    return adopted


def import_layers(
    store: Store, layers: Sequence[Layer], positions: range, progress: Progress = no_progress
) -> int:
    """Take what the files there came with in some layers, as their other layers were taken.

    Returns how many confirmed sentences are then unfinished.
    """
    sources = [s for s in store.sources() if layers and s.positions.start in positions]
    query = "SELECT json_extract(value, '$.id') FROM repair, json_each(new)"
    repaired = {sentence_id for (sentence_id,) in store.database.rows(query)}
    for source, part in shares(sources, progress):
        stored = list(chain.from_iterable(store.batches(part, source.positions)))
        document = _as_document(source, stored)
        word_ids = [word_id for sentence in stored for word_id in sentence.word_ids]
        # Nobody has vouched for what a split or joined word has there.
        doubted = [sentence.id in repaired for sentence in stored for _ in sentence.words]
        query = "SELECT existing_tags FROM source WHERE sha256 = ?"
        existing_tags = ExistingTags(store.database.value(query, (source.digest,)))
        for layer in layers:
            id_of = take_in_tags(store, layer, [document], existing_tags)
            columns = TagColumns.of(
                document.sentences, document.values(layer), id_of, existing_tags
            )
            trusted = [
                0 if is_doubted else n
                for n, is_doubted in zip(columns.trusted, doubted, strict=True)
            ]
            columns._replace(trusted=trusted).insert(store, layer, word_ids)
    return _set_status(
        store,
        "pending",
        f"status = 'confirmed' AND position >= {positions.start} AND {HAS_A_GAP}",
    )


def _change(
    store: Store, layers: Sequence[Layer], tagsets: Mapping[Layer, Tagset], progress: Progress
) -> LayerChange:
    database, before, had = store.database, store.layers(), store.layers(with_removed=True)
    database.execute("UPDATE layer SET is_removed = TRUE")
    for layer in layers:
        store.add_layer(layer, tagsets.get(layer, Tagset()))
    added = [layer for layer in layers if layer not in before]
    n_reopened = import_layers(store, added, range(store.end_position()), progress)
    for layer in set(TAG_LAYERS).intersection(added).difference(had, tagsets):
        _describe_tags(store, layer)
    undecided = json.dumps([*disputed(store)])
    n_finished = len(before) + len(added) > len(layers) and _set_status(
        store,
        "confirmed",
        f"""status = 'pending' AND NOT {HAS_A_GAP} AND {_WAS_CONFIRMED}
            AND s.id NOT IN (SELECT value FROM json_each('{undecided}'))""",
    )
    database.execute("DELETE FROM undo_stack")
    remake_outlines(store)
    return LayerChange(layers, n_reopened, n_finished)


def _describe_tags(store: Store, layer: Layer) -> None:
    """By the built-in tagset that holds those found, whose other tags join them."""
    if not (found := store.tag_ids(layer)) and layer is Layer.XPOS:
        return
    _, tagset = tagset_for(found)
    store.add_tags(layer, tagset.tags.values())
    store.database.execute_many(
        "UPDATE tag SET description = ?3, example = ?4 WHERE layer = ?1 AND name = ?2",
        [(layer, tag.name, tag.description, tag.example) for tag in tagset.tags.values()],
    )
    if tagset.categories:
        store.save_categories(layer, tagset)


def _set_status(store: Store, status: str, condition: str) -> int:
    rows = store.database.rows(
        f"""WITH repaired AS MATERIALIZED (
                SELECT event_id, json_extract(value, '$.id') AS id FROM repair, json_each(new))
            SELECT ?, id FROM live_sentence s WHERE {condition}""",
        (status,),
    )
    store.database.execute_many("UPDATE sentence SET status = ? WHERE id = ?", rows)
    return len(rows)


def _as_document(source: SourceFile, stored: Sequence[StoredSentence]) -> Document:
    sentences = [
        Sentence(
            s.name,
            s.words,
            written_values(s.conllu, Layer.UPOS),
            written_values(s.conllu, Layer.XPOS),
            s.conllu,
        )
        for s in stored
    ]
    return Document(source.name, source.format, source.digest, sentences)
