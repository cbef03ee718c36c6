"""The packed copy of the corpus always agrees with the tables."""

import sqlite3
from contextlib import closing

import pytest

from annotator_app.corpus.layers import Layer
from annotator_app.project import importing
from annotator_app.project.records import Action, Status
from annotator_app.session.learning.encoded_project import decode, encode_project
from tagger import Text
from tests.support.desk import Desk
from tests.support.samples import TAGGED, UNTAGGED, write_conllu


@pytest.mark.parametrize(
    "harm",
    [
        "SELECT 1",
        "DELETE FROM outline",
        "DELETE FROM outline WHERE start = 2",
        "UPDATE outline SET words = zeroblob(length(words)) WHERE start = 0",
        "UPDATE outline SET spellings = 7",
    ],
)
def test_a_project_loads_as_its_tables_have_it(harm, tmp_path, cli, monkeypatch):
    monkeypatch.setattr(importing, "SENTENCES_IN_AN_OUTLINE", 2)
    desk = Desk(tmp_path, [TAGGED[0], "a/DET gull", *UNTAGGED[1:]], existing_tags="confirmed")
    desk.finish()
    desk.editor.choose("X")
    desk.editor.skip()
    desk.finish()
    desk.session.history.replay(Action.UNDO)
    desk.session.save()
    cli("add", desk.store.path, write_conllu(tmp_path / "more.conllu", ["the/DET naïve/ADJ"]))
    with closing(sqlite3.connect(desk.store.path)) as connection, connection:
        connection.execute(harm)

    project = encode_project(desk.store)
    stored = [sentence for batch in desk.store.batches() for sentence in batch]
    assert project.sentence_ids == [sentence.id for sentence in stored]
    for indices, status in (
        (project.confirmed, Status.CONFIRMED),
        (project.skipped, Status.SKIPPED),
    ):
        assert (
            indices == [n for n, sentence in enumerate(stored) if sentence.status is status] != []
        )
    assert decode(project.tags[0], project.tagsets[Layer.UPOS]) == sum((s.tags for s in stored), ())
    assert decode(project.imported[0], project.tagsets[Layer.UPOS]) == sum(
        (s.imported[Layer.UPOS] for s in stored), ()
    )
    expected = Text.from_sentences(sentence.words for sentence in stored)
    assert project.text.types.tolist() == expected.types.tolist()
    assert project.text.lengths.tolist() == expected.lengths.tolist()
    desk.store.close()
