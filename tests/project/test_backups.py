"""Backups, and the ways out when a project's file is lost."""

import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta

import pytest
from PySide6.QtWidgets import QMessageBox

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import Tag
from annotator_app.errors import UserError
from annotator_app.gui.shell import application
from annotator_app.project.storage import backups
from annotator_app.project.storage.backups import back_up, backups_of
from annotator_app.project.store import Store
from tests.end_to_end import kills
from tests.support.driver import accept_when_ready, choose_file, read_message
from tests.support.samples import TAGGED, make_project


@pytest.fixture
def project(tmp_path):
    (tmp_path / "drive").mkdir()
    return make_project(tmp_path / "drive", TAGGED, strategy="corpus-order")


def change(project, name):
    with Store.open(project) as store:
        store.add_tags(Layer.UPOS, [Tag(name)])


def await_backup(user, project):
    before = backups_of(project)
    assert user.window.workspace.backups.timer.isActive()
    user.window.workspace.backups.timer.start(0)
    user.qtbot.waitUntil(lambda: backups_of(project) != before)


def test_backups_thin_out_with_age_and_need_a_change(project, clock):
    for step in range(100):
        clock.wait(20 * 3600)
        change(project, f"T{step}")
        assert back_up(project, clock.now())
    assert not back_up(project, clock.now() + timedelta(days=9))
    ages = [(clock.now() - backup.made_at) / timedelta(hours=20) for backup in backups_of(project)]
    assert ages[:6] == [0, 1, 2, 3, 4, 5]
    assert len(ages) <= 6 + 7 + 8
    assert ages[-1] * 20 / 24 > 6 * 7


def test_backups_of_one_second_are_all_kept_and_in_order(project, clock):
    for step in range(4):
        change(project, f"T{step}")
        back_up(project, clock.now())
    last_tags = []
    for backup in backups_of(project):
        with Store.open(backup.path) as copy:
            last_tags.append(copy.tagset(Layer.UPOS).names[-1])
    assert last_tags == ["T3", "T2", "T1", "T0"]


def test_a_new_project_of_a_lost_ones_name_spares_its_backups(project, clock):
    back_up(project, clock.now())
    (old,) = backups_of(project)
    project.unlink()
    make_project(project.parent)
    for step in range(8):
        clock.wait(600)
        change(project, f"T{step}")
        back_up(project, clock.now())
    assert backups_of(project)[6:] == [old]


def test_quitting_makes_a_last_backup(launch, project):
    user = launch(project)
    user.press("Return", "Ctrl+Q")
    user.window.workspace.stop_threads()
    assert [backup.confirmed for backup in backups_of(project)] == [1, 0]


def test_large_backups_are_fewer(project, clock, monkeypatch):
    monkeypatch.setattr(backups, "_BYTES_A_PROJECT", 1)
    for step in range(5):
        clock.wait(600)
        change(project, f"T{step}")
        back_up(project, clock.now())
    assert len(backups_of(project)) == 3


def test_a_backup_holds_up_no_write_and_has_it(project, clock):
    change(project, "PADDING" * 300_000)
    written = []

    def write_meanwhile(share):
        if not written:
            with closing(sqlite3.connect(project, timeout=0, isolation_level=None)) as other:
                written.append(
                    other.execute(
                        "INSERT INTO tag (layer, name, description) VALUES ('upos', 'LATE', '')"
                    )
                )
            assert share < 1

    back_up(project, clock.now(), write_meanwhile)
    with Store.open(backups_of(project)[0].path) as copy:
        assert "LATE" in copy.tagset(Layer.UPOS)


def test_a_damaged_project_ousts_no_backup(project, clock):
    back_up(project, clock.now())
    change(project, "NEW")
    with closing(sqlite3.connect(project)) as connection:
        (page,) = connection.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'draft'"
        ).fetchone()
    with project.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(UserError, match="damaged"):
        back_up(project, clock.now() + timedelta(hours=1))
    assert len(backups_of(project)) == 1


def test_a_damaged_project_offers_its_backup_and_is_left_as_it_is(launch, project, qtbot):
    user = launch(project)
    user.press("Return", "Return")
    await_backup(user, project)
    user.press("Ctrl+W")
    user.window.workspace.backups.stop()
    project.write_bytes(damaged := project.read_bytes()[:9000])

    def ask_for_backups(box):
        assert "damaged" in box.text()
        next(
            b for b in box.buttons() if box.buttonRole(b) is QMessageBox.ButtonRole.AcceptRole
        ).click()

    with user.answering(ask_for_backups, accept_when_ready):
        user.window.workspace.open(project)
        qtbot.waitUntil(lambda: user.page is not None)
    assert user.page.session.path.name == "work-restored.roi"
    assert user.window.status.progress.text() == "2 of 6 sentences confirmed"
    assert project.read_bytes() == damaged


def test_a_project_whose_drive_is_gone_can_be_restored_from_the_menu(launch, project, tmp_path):
    user = launch()
    with user.answering(read_message("no backups yet")):
        user.menu("Restore a backup…")
    user.window.workspace.open(project)
    user.press("Return")
    await_backup(user, project)
    user.press("Ctrl+W")
    user.window.workspace.backups.stop()
    shutil.rmtree(project.parent)

    def choose(dialog):
        assert dialog.location.path().parent.is_dir()
        dialog.location.setText(str(tmp_path / "back"))
        dialog.go.click()

    with user.answering(choose):
        user.menu("Restore a backup…")
    assert user.current.sentence.name == "s1"


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (lambda store: shutil.rmtree(store.path.parent), "moved or deleted, or its drive is gone"),
        (lambda store: store.database.pragma("query_only = ON"), "read-only"),
    ],
)
def test_when_the_file_fails_the_sentence_stays_and_goes_on_in_a_copy(
    launch, project, tmp_path, mishap, message
):
    user = launch(project)
    user.press("Return")
    mishap(user.store)
    user.type("x ")
    user.press("Return")
    assert message in user.window.notice.label.text()
    assert (user.current.sentence.name, user.current.tags[0]) == ("s1", "X")
    with user.answering(choose_file(tmp_path / "rescued")):
        user.menu("Save as…")
    assert (user.page.session.path.name, user.current.tags[0]) == ("rescued.roi", "X")
    user.press("Return")
    assert user.store.counts().confirmed == 2


def test_a_backup_that_cannot_be_made_is_reported(launch, project, user_folders, qtbot):
    (user_folders / "data").write_text("a file where the folder should be")
    user = launch(project)
    user.window.workspace.backups.timer.start(0)
    qtbot.waitUntil(lambda: "No backup could be made" in user.window.notice.label.text())


def test_an_unexpected_error_in_the_window_saves_the_work(launch, project, caplog):
    user = launch(project)
    user.type("x ")
    try:
        raise KeyError("<b>odd")
    except KeyError:
        application._survive(user.window, *sys.exc_info())
    with Store.open(project) as store:
        assert store.sentence(user.current.sentence.id).tags[0] == "X"
    assert "KeyError: '<b>odd'" in user.window.notice.label.text()
    assert "Traceback" in caplog.text


def test_an_unexpected_error_in_a_command_is_one_line_and_is_logged(
    cli, project, user_folders, monkeypatch
):
    monkeypatch.setattr(Store, "counts", lambda _: 1 / 0)
    monkeypatch.setattr("logging.root.handlers", [])
    assert cli("status", project, fails=True).count("\n") == 1
    assert "Traceback" in next((user_folders / "log").iterdir()).read_text()


def test_a_project_that_has_lost_a_table_is_called_damaged(cli, project):
    with closing(sqlite3.connect(project)) as connection:
        connection.execute("DROP TABLE setting")
    assert "damaged" in cli("status", project, fails=True)


def test_commands_work_beside_an_open_window(launch, project, cli, tmp_path):
    launch(project).press("Return")
    assert "1 confirmed" in cli("export", project, tmp_path / "out.csv")
    assert "1 visit" in cli("timings", project, tmp_path / "log.csv")
    assert "Confirmed   1" in cli("status", project)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_few_kills_lose_nothing():
    assert "0 faults" in kills.run_apart(8)
