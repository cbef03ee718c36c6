"""Which sentences an export has, where its files go, and what happens when they cannot."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from annotator_app.corpus.formats.registry import WRITERS
from annotator_app.corpus.reading import read_documents
from annotator_app.files import atomic_write
from annotator_app.gui.common import location_field
from annotator_app.project.exporting import Only
from tests.support.driver import choose_file
from tests.support.samples import (
    TAGGED,
    invented_language,
    make_project,
    read_jsonl,
    tagged,
    write_conllu,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs limits and devices of POSIX")


@pytest.fixture
def half_done(make_desk):
    """Confirmed, confirmed and then excluded, partly tagged, and only imported."""
    desk = make_desk(TAGGED[:4])
    desk.finish()
    desk.finish()
    desk.session.edits.exclude([2])
    desk.editor.choose("X")
    desk.session.save()
    return desk.path


@pytest.mark.parametrize("name", WRITERS)
def test_only_confirmed_sentences_are_written_on_request(cli, half_done, tmp_path, name):
    out = tmp_path / f"out{WRITERS[name].suffix}"
    for mode in ("keep", "predict", "omit"):
        said = cli("export", half_done, out, "--only", "confirmed", "--unconfirmed", mode)
        assert "1 sentence (1 confirmed)" in said
        assert tagged(read_documents([out])[0]) == TAGGED[:1]
    assert "(1 confirmed, 2 partial)" in cli("export", half_done, out, "--unconfirmed=omit")


def test_a_selection_goes_into_a_file_for_each_source_but_never_over_one(cli, half_done, tmp_path):
    cli("export", half_done, tmp_path / "out", "--per-file", "--only=confirmed")
    assert tagged(read_documents([tmp_path / "out"])[0]) == TAGGED[:1]
    source = tmp_path / "corpus.conllu"
    assert "was imported" in cli("export", half_done, source, "--only=confirmed", fails=True)


def test_the_window_exports_only_confirmed_sentences(start, tmp_path):
    user = start()
    user.press("Return")
    user.type("x ")

    def choose_options(dialog):
        dialog.file_format.select("jsonl")
        dialog.only.select(Only.CONFIRMED)
        assert not dialog.unconfirmed.isEnabled()
        dialog.go.click()

    with user.answering(choose_options, choose_file(tmp_path / "out")):
        user.press("Ctrl+E")
    assert [row["status"] for row in read_jsonl(tmp_path / "out.jsonl")] == ["confirmed"]


def test_files_of_one_name_get_names_and_ids_of_their_own(cli, tmp_path):
    paths = [
        tmp_path / str(n) / f"{name}.txt" for n, name in enumerate(["a", "a-2", "A", "a", "a"])
    ]
    for n, path in enumerate(paths):
        path.parent.mkdir()
        path.write_text(f"Rain{n} falls.\n")
    cli("new", project := tmp_path / "p.roi", *paths)
    cli("export", project, out := tmp_path / "out", "--per-file", "--format=jsonl")
    assert {path.stem: read_jsonl(path)[0]["id"] for path in out.iterdir()} == {
        "a": "a-1",
        "a-2": "a-2-1",
        "A-3": "A-1",
        "a-4": "a-1-2",
        "a-5": "a-1-3",
    }


def test_files_are_made_in_no_private_folder(cli, tmp_path, monkeypatch):
    """On Windows the mode 0o700 makes an access list, which files keep when they are moved."""
    project, modes, mkdir = make_project(tmp_path), [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda p, mode=0o777: (modes.append(mode), mkdir(p, mode)))
    cli("export", project, tmp_path / "out", "--per-file")
    assert set(modes) == {0o777}
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["corpus.conllu"]


def test_a_folder_that_only_seems_writable_is_not_suggested(qtbot, tmp_path, monkeypatch):
    (locked := tmp_path / "locked").mkdir()
    (documents := tmp_path / "documents").mkdir()
    real_open = os.open

    def as_on_windows(path, *arguments):
        if Path(path).parent == locked:
            raise PermissionError(errno.EACCES, "Access is denied")
        return real_open(path, *arguments)

    monkeypatch.setattr(os, "open", as_on_windows)
    monkeypatch.setattr(location_field, "user_documents_path", lambda: documents)
    qtbot.addWidget(field := location_field.LocationField())
    field.suggest(locked, "story")
    assert field.path() == documents / "story.roi"
    assert not list(documents.iterdir())
    assert not atomic_write.is_writable(tmp_path / "missing")


def run(*arguments, setup="", **options):
    code = f"{setup}\nfrom annotator_app.cli import main; main()"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


@posix_only
@pytest.mark.parametrize(
    ("command", "name", "n_sentences"),
    [
        *(("export", f"a{writer.suffix}", 200) for writer in WRITERS.values()),
        ("export", "a.xlsx", 1),  # Its sheet fits in the temporary folder.
        ("timings", "a.xlsx", 1),
    ],
)
def test_a_full_disk_gets_one_message_and_spoils_nothing(
    make_desk, tmp_path, command, name, n_sentences
):
    desk = make_desk([TAGGED[0], *invented_language(n_sentences, seed=1)][:n_sentences])
    desk.finish()
    (folder := tmp_path / "out").mkdir()
    (out := folder / name).write_text("earlier")
    setup = (
        "import atexit, os, resource, sys, openpyxl, annotator_app.session.learning.autotagging\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))\n"
        "atexit.register(lambda: print(os.listdir(os.environ['TMPDIR'])))"
    )
    environment = os.environ | {"TMPDIR": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    done = run(command, desk.path, out, setup=setup, env=environment, stdout=subprocess.PIPE)
    is_temporary = name == "a.xlsx" and (command, n_sentences) != ("export", 1)
    place = f"a temporary file in {folder}" if is_temporary else out
    assert done.stderr == f"Error: Cannot write {place}: {os.strerror(errno.EFBIG)}.\n"
    assert (done.returncode, done.stdout, out.read_text()) == (1, f"{[name]}\n", "earlier")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["status", "--help", "new --help"])
def test_output_that_cannot_be_delivered(tmp_path, command, unbuffered):
    arguments = (
        [command, make_project(tmp_path), "--quick"] if command == "status" else command.split()
    )
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with Path("/dev/full").open("w") as full:
        done = run(*arguments, stdout=full, env=environment)
    assert done.stderr == f"Error: Cannot write the output: {os.strerror(errno.ENOSPC)}.\n"
    assert done.returncode == 1
    reading, pipe = os.pipe()
    os.close(reading)
    done = run(*arguments, stdout=pipe, env=environment)
    os.close(pipe)
    assert (done.returncode, done.stderr) == (1, "")


def test_wildcards_are_expanded_in_natural_order(cli, tmp_path):
    (folder := tmp_path / "[draft]").mkdir()
    for name in ("10.conllu", "2.conllu", "a[1].txt", "a1.txt", "b1.txt"):
        write_conllu(folder / name, [name])
    cli("new", project := tmp_path / "p.roi", folder / "*.conllu")
    cli("add", project, folder / "a[1].txt", folder / "b?.txt")
    cli("export", project, out := tmp_path / "out.jsonl")
    words = [row["words"][0] for row in read_jsonl(out)]
    assert words == ["2.conllu", "10.conllu", "a[1].txt", "b1.txt"]
    assert "*.csv" in cli("add", project, folder / "*.csv", fails=True)


@posix_only
def test_a_file_with_a_star_in_its_name_stands_for_itself(cli, tmp_path):
    for name in ("a*.conllu", "ab.conllu"):
        write_conllu(tmp_path / name, [name])
    assert "Imported 1 sentence," in cli("new", tmp_path / "p.roi", tmp_path / "a*.conllu")


def test_merge_expands_wildcards(cli, team):
    team.hand_out("A", "B")
    said = cli("merge", team.path, team.folder / "*.roi")
    assert [line.split(":")[0] for line in said.splitlines()[:2]] == [
        "work-A-1.roi",
        "work-B-1.roi",
    ]
