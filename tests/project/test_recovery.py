"""A project's file is replaced, deleted or opened twice, under a window that is at work."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QMimeDatabase

from annotator_app.corpus.tags.tagset import Tag
from annotator_app.errors import LostFileError
from annotator_app.project.storage.backups import back_up, backups_of
from annotator_app.project.storage.connection import connect
from annotator_app.project.storage.lock import AlreadyOpenError, locked
from annotator_app.project.store import Store
from tests.support.desk import Desk
from tests.support.driver import choose_file, click_button, read_message
from tests.support.paths import PROJECTS, ROOT
from tests.support.samples import invented_language, make_project, write_conllu
from tests.support.team import confirm

SENTENCES = list(dict.fromkeys(invented_language(30)))


@pytest.fixture
def project(tmp_path):
    (tmp_path / "drive").mkdir()
    return make_project(tmp_path / "drive", SENTENCES, strategy="corpus-order")


def n_confirmed(path):
    with Store.open(path) as store:
        return store.counts().confirmed


def with_another_project(older, project):
    shutil.copyfile(make_project(older.parent), project)


def with_an_old_format(older, project):
    shutil.copyfile(PROJECTS / "version-1.roi", project)


MISHAPS = {
    "overwritten in place": shutil.copyfile,
    "swapped": Path.replace,
    "deleted": lambda older, project: project.unlink(),
    "emptied": lambda older, project: os.truncate(project, 0),
    "cut short": lambda older, project: os.truncate(project, 20_000),
    "another project": with_another_project,
    "an old format": with_an_old_format,
}


@pytest.fixture(params=MISHAPS)
def user(request, launch, project, tmp_path):
    """Six sentences are confirmed, and then the file is lost. The seventh has a new tag."""
    user = launch(project)
    user.press("Return", "Return", "Return")
    older = Path(shutil.copy(project, tmp_path / "older"))
    user.press("Return", "Return", "Return")
    MISHAPS[request.param](older, project)
    user.left = project.exists() and project.read_bytes()
    user.type("x ")
    user.press("Return")
    return user


def test_the_file_is_left_alone_and_all_the_work_goes_on_in_a_new_one(user, project, tmp_path):
    assert f"Cannot use {project}" in user.window.notice.label.text()
    assert user.current.sentence.name == "s6"
    with user.answering(choose_file(tmp_path / "rescued")):
        user.menu("Save as…")
    assert (user.current.sentence.name, user.current.tags[0]) == ("s6", "X")
    user.press("Return")
    assert [row["sentence_id"] for row in user.log()] == [f"s{n}" for n in range(7)]
    assert n_confirmed(tmp_path / "rescued.roi") == 7
    assert user.left == (project.exists() and project.read_bytes())


def test_closing_says_what_is_at_stake_and_the_last_backup_has_it(user, project):
    with user.answering(click_button("Close anyway", "may lack all of it: 6 confirmed sentences")):
        user.press("Ctrl+W")
    user.window.workspace.stop_threads()
    assert n_confirmed(backups_of(project)[0].path) == 6
    assert user.left == (project.exists() and project.read_bytes())


def test_closing_can_save_as(launch, project, tmp_path):
    user = launch(project)
    user.press("Return")
    project.unlink()
    with user.answering(click_button("Save as…", "deleted"), choose_file(tmp_path / "rescued")):
        user.press("Ctrl+W")
    assert (user.page, n_confirmed(tmp_path / "rescued.roi")) == (None, 1)


def test_another_version_with_as_many_commits_is_noticed(project, tmp_path):
    """SQLite takes its cache for valid then."""
    other = Path(shutil.copy(project, tmp_path / "other.roi"))
    with Store.open(project) as ours, Store.open(other) as theirs:
        ours.add_tags([Tag("OURS")])
        theirs.add_tags([Tag("THEIRS")])
        assert project.read_bytes()[24:40] == other.read_bytes()[24:40]
        shutil.copyfile(other, project)
        with pytest.raises(LostFileError, match="different version"):
            ours.add_tags([Tag("MORE")])
    assert project.read_bytes() == other.read_bytes()


def test_a_file_that_went_back_while_closed_is_noticed_and_its_backup_kept(
    launch, project, tmp_path, clock
):
    older = shutil.copy(project, tmp_path / "older")
    user = launch(project)
    user.press("Return", "Return", "Ctrl+W")
    user.window.workspace.backups.stop()
    shutil.copyfile(older, project)
    user.window.workspace.open(project)
    assert "lacks work that is in the backup" in user.window.notice.label.text()
    user.press("Ctrl+W")
    user.window.workspace.backups.stop()
    for step in range(9):
        with Store.open(project) as store:
            store.add_tags([Tag(f"T{step}")])
        back_up(project, clock.now())
    assert [b.confirmed for b in backups_of(project) if b.is_kept] == [2]


@pytest.mark.parametrize("years", [-30, 30])
def test_a_wrong_clock_ousts_no_new_backup(project, clock, years):
    for step in range(24):
        with Store.open(project) as store:
            store.add_tags([Tag(f"T{step}")])
        back_up(project, clock.now() + timedelta(days=7 * step + 365 * years * (step < 20)))
    last_tags = []
    for backup in backups_of(project)[:6]:
        with Store.open(backup.path) as copy:
            last_tags.append(copy.tagset().names[-1])
    assert last_tags == [f"T{step}" for step in range(23, 17, -1)]


def test_backups_named_by_version_0_5_come_after_new_ones(project, clock):
    back_up(project, clock.now() + timedelta(days=900))
    (old,) = backups_of(project)
    old.path.rename(old.path.with_name(old.path.name.partition("-")[2]))
    confirm(desk := Desk.of(project, "first"))
    desk.store.close()
    back_up(project, clock.now())
    assert [backup.confirmed for backup in backups_of(project)] == [1, 0]


def test_the_lock_binds_another_account_names_its_holder_and_ends_with_a_crash(project, tmp_path):
    script = (
        "import sys, pathlib; from annotator_app.project.storage.lock import locked\n"
        "with locked(pathlib.Path(sys.argv[1]), 'a window of A'): print(flush=True); input()"
    )
    elsewhere = {name: str(tmp_path / "b") for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")}
    with subprocess.Popen(
        [sys.executable, "-c", script, project],
        env=os.environ | elsewhere | {"LOGNAME": "second"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as holder:
        holder.stdout.readline()
        with pytest.raises(AlreadyOpenError, match=r"a window of A \(account second on .*since"):
            locked(project, "B").__enter__()
        holder.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
    assert list(project.parent.glob("*.lock"))
    with locked(project, "B"), pytest.raises(AlreadyOpenError, match="open in B"):
        locked(project, "C").__enter__()
    assert not list(project.parent.glob("*.lock"))


@pytest.mark.parametrize("content", [b"", b"1234\nsomething else\n" * 20])
def test_an_empty_or_damaged_lock_file_is_taken_over(project, content):
    (folder := project.with_name(".work.roi.lock")).mkdir()
    (folder / "holder").write_bytes(content)
    with locked(project, "A"), pytest.raises(AlreadyOpenError, match="open in A"):
        locked(project, "B").__enter__()


def test_the_lock_outlasts_a_file_dialog_that_lists_its_folder(project, qtbot):
    script = (
        "import sys, pathlib; from annotator_app.project.storage.lock import locked\n"
        "locked(pathlib.Path(sys.argv[1]), 'B').__enter__()"
    )
    with locked(project, "A"):
        for entry in project.parent.iterdir():
            QMimeDatabase().mimeTypeForFile(str(entry))  # As the dialog does, for an icon.
        other = subprocess.run([sys.executable, "-c", script, project], capture_output=True)
    assert b"already open in A" in other.stderr


def test_add_is_refused_beside_a_window_but_a_test_file_can_be_attached(launch, project, cli):
    user, more = launch(project), write_conllu(project.with_name("more.conllu"), ["new/X text/X"])
    assert "already open in a window of tester" in cli("add", project, more, fails=True)
    cli("gold", project, more)
    user.press("Return", "Ctrl+W")
    cli("add", project, more)
    assert n_confirmed(project) == 1


def test_a_second_window_beyond_the_lock_is_not_overwritten(launch, project):
    user = launch(project)
    confirm(desk := Desk.of(project, "second"), 9)
    desk.store.close()
    left = project.read_bytes()
    user.press("Return")
    assert "changed elsewhere" in user.window.notice.label.text()
    with user.answering(read_message("changed elsewhere"), click_button("Close anyway")):
        user.menu("Agreement…")
        user.menu("Close project")
    assert project.read_bytes() == left


@pytest.mark.skipif(os.name == "nt", reason="it would need the server")
def test_sqlite_gets_a_unc_path_as_it_is(tmp_path, monkeypatch):
    """Here that is an odd name for a file in the working folder."""
    monkeypatch.chdir(tmp_path)
    path = PureWindowsPath(r"\\server\share\tägs 100%?.roi")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(path.as_uri(), uri=True)
    with closing(connect(path, "rwc")) as connection:
        connection.execute("CREATE TABLE t (a)")
    assert [file.name for file in tmp_path.iterdir()] == [str(path)]


def test_a_drive_that_numbers_no_files_still_merges(team, monkeypatch):
    (a,) = team.hand_out("A")
    confirm(a)
    stat = Path.stat

    def unnumbered(path, **options):
        found = stat(path, **options)
        names = (name for name in dir(found) if name.startswith("st_"))
        return SimpleNamespace(**{name: getattr(found, name) for name in names} | {"st_ino": 0})

    monkeypatch.setattr(Path, "stat", unnumbered)
    assert "1 sentence confirmed" in team.merge(a)
    assert "the project itself" in team.cli("merge", team.path, team.path, fails=True)


def test_a_commit_goes_past_the_drives_cache_on_macos(desk):
    assert desk.store.database.value("PRAGMA fullfsync") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork and prlimit")
def test_a_few_faults_of_the_environment_lose_nothing():
    command = [sys.executable, "-m", "tests.end_to_end.faults", "16"]
    assert " 0 faults" in subprocess.check_output(command, cwd=ROOT, text=True)
