import shutil
import sqlite3
from contextlib import closing

import pytest

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_documents
from annotator_app.corpus.tags.tagset import Tag, load_tagset
from annotator_app.errors import CancelledError, UserError
from annotator_app.project.importing import Import, add_documents, create_project
from annotator_app.project.storage import schema
from annotator_app.project.store import Store
from annotator_app.session.learning.autotagging import export
from tests.support.samples import TAGGED, make_project, write_conllu


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path)


def run_sql(path, statement):
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def cancel_midway(share):
    if share > 0.5:
        raise CancelledError


def test_an_older_file_climbs_the_steps_that_it_lacks(project, monkeypatch):
    migrations = [*schema.MIGRATIONS, ("ALTER TABLE tag ADD COLUMN colour TEXT DEFAULT 'k'",)]
    monkeypatch.setattr("annotator_app.project.storage.database.MIGRATIONS", migrations)
    for _ in range(2):
        with Store.open(project) as store:
            assert store.counts().sentences == 6
    assert run_sql(project, "SELECT DISTINCT colour FROM tag") == [("k",)]
    assert run_sql(project, "PRAGMA user_version") == [(len(migrations),)]


def test_a_migration_that_fails_leaves_the_file_as_it_was(project, monkeypatch):
    before = project.read_bytes()
    migrations = [*schema.MIGRATIONS, ("DROP TABLE draft", "no such statement")]
    monkeypatch.setattr("annotator_app.project.storage.database.MIGRATIONS", migrations)
    with pytest.raises(sqlite3.OperationalError):
        Store.open(project)
    assert project.read_bytes() == before


def test_a_newer_file_is_refused_untouched(project):
    run_sql(project, "PRAGMA user_version = 999")
    before = project.read_bytes()
    with pytest.raises(UserError, match="saved by a newer"):
        Store.open(project)
    assert project.read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"just some text, " * 20, None])
def test_a_foreign_file_is_refused_untouched(tmp_path, content):
    path = tmp_path / "other.roi"
    if content is None:
        run_sql(path, "CREATE TABLE theirs (a)")
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    with pytest.raises(UserError, match="not a project"):
        Store.open(path)
    assert path.read_bytes() == before


def test_a_file_that_has_lost_its_version_is_not_built_anew(project):
    run_sql(project, "PRAGMA user_version = 0")
    with pytest.raises(UserError, match="damaged"):
        Store.open(project)


def test_a_truncated_file_is_called_damaged(project):
    project.write_bytes(project.read_bytes()[:10_000])
    with pytest.raises(UserError, match="damaged"), Store.open(project) as store:
        store.counts()


def test_a_copy_of_an_open_project_holds_its_last_commit(project, tmp_path):
    with Store.open(project) as store:
        store.add_tags(Layer.UPOS, [Tag("NEW")])
        with Store.open(shutil.copy(project, tmp_path / "a copy? 100% #1.roi")) as copy:
            assert "NEW" in copy.tagset(Layer.UPOS)


def test_a_reader_holds_no_lock_between_turns(tmp_path):
    project = make_project(tmp_path, [f"word{n}" for n in range(600)])
    with Store.open(project) as store:
        batches = store.batches()
        first = next(batches)
        run_sql(project, "INSERT INTO annotator (name) VALUES ('writer')")
        assert 0 < len(first) < 600 == len(first) + sum(map(len, batches))


def test_a_cancelled_creation_leaves_nothing(tmp_path):
    source = write_conllu(tmp_path / "a.conllu", TAGGED)
    imported = Import(read_documents([source]))
    with pytest.raises(CancelledError):
        create_project(
            tmp_path / "a.roi", imported, {Layer.UPOS: load_tagset("upos")}, cancel_midway
        )
    assert list(tmp_path.iterdir()) == [source]


def test_a_cancelled_import_changes_nothing(project, tmp_path):
    before = project.read_bytes()
    imported = Import(read_documents([write_conllu(tmp_path / "more.conllu", ["a/NEW"] * 9)]))
    with Store.open(project) as store, pytest.raises(CancelledError):
        add_documents(store, imported, cancel_midway)
    assert project.read_bytes() == before


def test_a_cancelled_export_keeps_the_earlier_file(tmp_path):
    project = make_project(tmp_path, [f"word{n}" for n in range(600)])
    (out := tmp_path / "out.conllu").write_text("earlier")
    names = set(tmp_path.iterdir())
    with Store.open(project) as store, pytest.raises(CancelledError):
        export(store, out, progress=cancel_midway)
    assert (out.read_text(), set(tmp_path.iterdir())) == ("earlier", names)
