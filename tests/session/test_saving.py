import shutil
import sqlite3
from contextlib import closing

import pytest

from annotator_app.corpus.tags.tagset import Tag
from annotator_app.errors import UserError
from annotator_app.project.exporting import Unconfirmed


def test_a_confirm_is_in_the_file_before_the_next_sentence(desk):
    desk.correct()
    desk.session.confirm()
    desk.restart()
    assert desk.exported()[0]["tags"] == ["DET", "NOUN", "VERB", "ADV", "PUNCT"]
    assert desk.current.sentence.name == "s1"


def test_a_half_corrected_sentence_comes_back_as_it_was(make_desk):
    desk = make_desk(strategy="default")
    desk.finish()
    desk.runner.finish_all()
    desk.finish()
    desk.editor.choose("X")
    desk.session.save()
    before = desk.current
    desk.restart()
    for field in ("sentence", "proposal", "prediction", "shown_tags", "cursor", "tags"):
        assert getattr(desk.current, field) == getattr(before, field)


def test_a_confirm_that_cannot_be_written_keeps_the_sentence(desk):
    desk.correct()
    desk.store.database.pragma("busy_timeout = 0")
    with closing(sqlite3.connect(desk.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(UserError, match="another program is using it"):
            desk.editor.confirm()
    assert (desk.current.sentence.name, desk.loop.queue.n_finished) == ("s0", 0)
    desk.editor.confirm()
    assert [row["corrections"] for row in desk.log()] == ["5"]


def test_work_goes_on_in_a_copy_that_a_sync_tool_swapped_in(desk):
    desk.finish()
    shutil.copy(desk.path, desk.folder / "copy").replace(desk.path)
    desk.finish()
    desk.restart()
    assert desk.store.counts().confirmed == 2


def test_nothing_is_written_to_an_older_version_that_was_swapped_in(desk):
    older = shutil.copy(desk.path, desk.folder / "copy")
    desk.finish()
    older.replace(desk.path)
    with pytest.raises(UserError, match="replaced by a different version"):
        desk.finish()
    assert desk.current.sentence.name == "s1"


def test_a_full_disk_is_named(desk):
    desk.store.database.pragma("max_page_count = 1")
    with pytest.raises(UserError, match="the disk is full"):
        desk.session.tagset_edits.add_tag(Tag("LONG", "long " * 9000))
    assert "LONG" not in desk.session.tagset


def test_the_log_cannot_be_rewritten(desk):
    desk.finish()
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        desk.store.database.execute("UPDATE visit SET active_seconds = 0")


@pytest.mark.parametrize("unconfirmed", Unconfirmed)
def test_every_export_holds_the_tags_set_in_a_skipped_sentence(desk, unconfirmed):
    desk.finish()
    desk.editor.choose("X")
    desk.editor.skip()
    assert desk.exported(unconfirmed)[1]["tags"][0] == "X"
