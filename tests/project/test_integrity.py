"""Damage that SQLite's own checks pass."""

import json
import sqlite3
from contextlib import closing

import pytest

from annotator_app.project.storage.backups import backups_of
from annotator_app.project.store import Store
from tests.support.driver import accept_when_ready, click_button
from tests.support.samples import TAGGED, make_project


@pytest.fixture
def project(launch, tmp_path):
    """Two sentences are confirmed, the third is begun, and there is a backup of it all."""
    project = make_project(tmp_path, TAGGED, strategy="corpus-order")
    user = launch(project)
    user.press("Return", "Return")
    user.type("x ")
    user.press("Ctrl+W")
    user.window.workspace.backups.stop()
    return project


def run_sql(project, sql, *parameters):
    with closing(sqlite3.connect(project, isolation_level=None)) as connection:
        return connection.execute(sql, parameters).fetchall()


def garble(project, old, new):
    data = project.read_bytes()
    assert len(old) == len(new)
    assert old in data
    project.write_bytes(data.replace(old, new))
    assert run_sql(project, "PRAGMA quick_check") == [("ok",)]


@pytest.mark.parametrize(
    ("old", "new", "command", "place"),
    [
        (b"2\twaited\t_\tVERB", bytes(15), "export", "sentence 4"),
        (b"2\twaited\t_\tVERB", b"2\twaited\t_\tVERC", "export", "sentence 4"),
        (b"pending# sent_id = s4", b"pendinf# sent_id = s4", "export", "sentence 5"),
        (b"seed0", b"seed?", "export", "its settings"),
        (b'["DET", "NOUN"', b'["DET"- "NOUN"', "timings", "row 1 of its table visit"),
        (b'["DET", "NOUN"', b'["DET"- "NOUN"', "report", "row 1 of its table visit"),
        (b"confirm2026-03", b"confirm2026-13", "timings", "row 1 of its table event"),
    ],
)
def test_damage_is_named_and_the_backup_offered(project, cli, launch, old, new, command, place):
    garble(project, old, new)
    out = project.with_suffix(".html" if command == "report" else ".csv")
    message = cli(command, project, out, fails=True)
    assert f"it is damaged in {place}." in message
    assert str(backups_of(project)[0].path) in message
    assert not out.exists()
    user, left = launch(), project.read_bytes()
    with user.answering(click_button("Restore a backup…", place), accept_when_ready):
        user.window.workspace.open(project)
    assert (user.current.sentence.name, user.current.tags[0]) == ("s2", "X")
    assert project.read_bytes() == left


def test_a_damaged_project_can_be_opened_anyway(project, launch):
    garble(project, b"\tlamp", b"\tlamb")
    user = launch()
    with user.answering(click_button("Open it anyway", "sentence 6")):
        user.window.workspace.open(project)
    user.press("Return", "Ctrl+W")
    user.window.workspace.backups.stop()
    with Store.open(backups_of(project)[0].path) as backup:
        assert (backup.counts().confirmed, backup.sentence(6).words[3]) == (3, "lamp")


def test_a_visit_that_has_been_zeroed_is_missed(project, cli):
    ((page,),) = run_sql(project, "SELECT rootpage FROM sqlite_master WHERE name = 'visit'")
    with project.open("r+b") as file:
        file.seek(page * 4096 - 512)
        file.write(bytes(512))
    assert "its table visit" in cli("timings", project, project.with_suffix(".csv"), fails=True)


def test_a_tag_that_nobody_gave_is_damage(project, cli):
    run_sql(project, "UPDATE annotation SET tag_id = tag_id + 1 WHERE word_id = 7")
    out = project.with_suffix(".csv")
    assert "the tags of sentence 2" in cli("export", project, out, fails=True)


def test_another_programs_edit_is_no_damage(project, cli):
    run_sql(project, "UPDATE word SET form = 'boat' WHERE form = 'ferry'")
    run_sql(project, "UPDATE sentence SET conllu = replace(conllu, 'ferry', 'boat')")
    cli("export", project, out := project.with_suffix(".csv"))
    assert "boat" in out.read_text("utf-8")


@pytest.mark.parametrize(
    "harm",
    [
        lambda text: text.replace("{", "z", 1),
        lambda text: text.replace("reason", "reasom"),
        lambda text: text.replace('"cursor": 1', '"cursor": 9'),
        lambda text: json.dumps(json.loads(text) | {"shown_tags": ["X"]}),
        lambda text: text.encode().replace(b"proposal", b"pro\xf0osal"),
    ],
)
def test_a_damaged_draft_is_dropped_with_a_notice_and_its_tags_stay(project, launch, cli, harm):
    ((text,),) = run_sql(project, "SELECT json FROM draft")
    run_sql(project, "UPDATE draft SET json = CAST(? AS TEXT)", harm(text))
    cli("timings", project, project.with_suffix(".csv"))
    user = launch(project)
    assert "damaged and has been dropped" in user.window.notice.label.text()
    assert (user.current.sentence.name, user.current.tags[0]) == ("s2", "X")


@pytest.mark.parametrize("harm", ["words = zeroblob(length(words))", "stop = 4", "start = 2"])
def test_a_damaged_outline_is_made_anew_with_a_notice(project, launch, harm):
    before = run_sql(project, "SELECT start, stop, words FROM outline")
    run_sql(project, f"UPDATE outline SET {harm}")
    user = launch(project)
    assert "cache in the project was damaged" in user.window.notice.label.text()
    assert user.window.status.progress.text() == "2 of 6 sentences confirmed"
    assert run_sql(project, "SELECT start, stop, words FROM outline") == before


def test_a_damaged_hand_out_is_not_merged(team):
    (a,) = team.hand_out("A")
    a.session.save()
    garble(a.path, b"\tlamp", b"\tlamb")
    assert "damaged in sentence 6" in team.cli("merge", team.path, a.path, fails=True)
