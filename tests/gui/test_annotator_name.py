"""Each hour goes to the person who worked it, under one name."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unicodedata import normalize

import pytest

from annotator_app.gui.common.preferences import Preferences
from annotator_app.project.storage.integrity import check_project
from annotator_app.project.store import Store
from tests.support.driver import click_button
from tests.support.paths import PROJECTS
from tests.support.samples import read_csv
from tests.support.team import confirm

COMPOSED = "É"
DECOMPOSED = normalize("NFD", COMPOSED)
BAD_NAMES = ["", "  ", "\u200b", "A\nB", "A\u2028B", "A\udcff"]


def test_a_hand_outs_name_holds_for_that_file_alone(team, launch):
    (a,) = team.hand_out("A")
    Preferences(annotator="lead").save()
    user = launch(annotator=None)
    with user.answering(click_button("Work as A")):
        user.window.workspace.open(a.path)
    assert user.window.status.annotator.text() == "A"
    user.window.workspace.open(team.path)
    assert user.window.status.annotator.text() == "lead"
    assert user.window.close()
    assert Preferences.load().annotator == "lead"
    assert launch(a.path, annotator=None).window.status.annotator.text() == "A"


def test_a_name_set_in_a_hand_outs_settings_stays_there(team, launch):
    (a,) = team.hand_out("A")
    Preferences(annotator="lead").save()
    user = launch(annotator=None)

    def rename(dialog):
        dialog.annotator.setText("\u200b")
        assert not dialog.go.isEnabled()
        dialog.annotator.setText(f" {DECOMPOSED} ")
        dialog.go.click()

    with user.answering(click_button("Stay lead"), rename):
        user.window.workspace.open(a.path)
        user.menu("Settings…")
    assert (user.page.session.annotator, Preferences.load().annotator) == (COMPOSED, "lead")


@pytest.mark.parametrize("name", BAD_NAMES, ids=ascii)
def test_a_bad_name_is_refused_wherever_one_is_given(team, name):
    for command in (
        ("open", team.path, "--annotator", name),
        ("hand-out", team.path, team.folder, name),
        ("adjudicate", team.path, "word-1", "--version", 1, "--annotator", name),
    ):
        assert "name" in team.cli(*command, fails=True).lower()
    Preferences(annotator=name).save()
    assert Preferences.load().annotator == Preferences().annotator


def test_two_spellings_of_a_name_are_one_person(team):
    assert "only once" in team.cli(
        "hand-out", team.path, team.folder, COMPOSED, DECOMPOSED, fails=True
    )
    team.cli("hand-out", team.path, team.folder, DECOMPOSED)
    confirm(desk := team.open(next(team.folder.iterdir()), COMPOSED))
    assert desk.store.handed_to() == COMPOSED
    team.merge(desk)
    team.cli("timings", team.path, out := team.folder / "log.csv", "--annotator", DECOMPOSED)
    assert [row["annotator"] for row in read_csv(out)] == [COMPOSED]


def test_an_old_project_with_such_names_opens_and_has_each_person_once(cli, launch, tmp_path):
    saved = PROJECTS / "version-5.roi"
    project = Path(shutil.copy(saved, tmp_path))
    names = {"first": DECOMPOSED, "A": COMPOSED, "B": "two\nlines"}
    with closing(sqlite3.connect(project)) as connection, connection:
        connection.executemany("UPDATE annotator SET name = ?2 WHERE name = ?1", names.items())
    cli("timings", project, out := tmp_path / "log.csv")
    before = read_csv(saved.with_suffix(".csv"))
    assert {row["event_id"]: row["annotator"] for row in read_csv(out)} == {
        row["event_id"]: normalize("NFC", names[row["annotator"]]) for row in before
    }
    with Store.open(project) as store:
        check_project(store.database)
    user = launch(project, annotator=COMPOSED)
    assert user.current.tags[0] == "NEW"
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.window.status.progress.text().startswith("2 of 6 sentences confirmed")
