"""The program as a process: what it loads, and what it says when the system lacks something."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from PySide6.QtCore import QEventLoop, QTimer

from annotator_app.cli.commands import app
from annotator_app.gui.shell.file_openings import FileOpenings

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about X11 and its libraries")
SLOW_TO_LOAD = {"PySide6", "joblib", "matplotlib", "nltk", "numba", "numpy", "openpyxl", "scipy"}

EVERY_HELP = """
import contextlib, sys
from annotator_app.cli import main
from annotator_app.cli.commands import app
for arguments in (["--version"], ["--help"], *([c.name, "-h"] for c in app.registered_commands)):
    with contextlib.suppress(SystemExit):
        main(arguments)
print(*sys.modules, file=sys.stderr)
"""


def python(*arguments, **variables):
    display = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in display}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=environment | variables, capture_output=True, text=True, timeout=600
    )


def test_help_loads_nothing_slow_once_the_estimators_have_been_listed(user_folders):
    (user_folders / "cache" / "roi-annotator").mkdir(parents=True)
    (user_folders / "cache" / "roi-annotator" / "estimators.json").write_text(
        '{"of other code": {"Benefits": [["stale", ""]]}}'
    )
    first, second = python("-c", EVERY_HELP), python("-c", EVERY_HELP)
    assert "nmlp" in first.stdout
    assert "stale" not in first.stdout
    assert second.stdout == first.stdout
    assert set(first.stderr.split()) & SLOW_TO_LOAD <= {"numpy"}
    assert "typer" in second.stderr.split()
    assert not set(second.stderr.split()) & {*SLOW_TO_LOAD, "pydantic"}


@pytest.mark.parametrize("name", typer.main.get_command(app).commands)
def test_the_examples_in_the_help_are_valid(name, cli):
    examples = cli(name, "--help").split("Examples:\n")[1].split("\n\n")[0].replace("\\\n", "")
    command = typer.main.get_command(app).commands[name]
    for example in examples.splitlines():
        program, *arguments = example.split()
        assert program == "roi-annotator"
        command.make_context(name, arguments[arguments[0] == name :])


@pytest.fixture
def unused_display():
    taken = "/tmp/.X{0}-lock", "/tmp/.X11-unix/X{0}"
    return next(
        f":{n}" for n in range(700, 999) if not any(Path(p.format(n)).exists() for p in taken)
    )


def refusal(**variables):
    done = python("-m", "annotator_app", **variables)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


@on_linux
def test_with_no_display(unused_display):
    assert "There is no display" in refusal()
    assert f"cannot be reached (DISPLAY={unused_display})" in refusal(DISPLAY=unused_display)


@on_linux
@pytest.mark.parametrize(
    ("libraries", "packages"),
    [
        (["libxcb-cursor.so.0"], {"libxcb-cursor0"}),
        (["libEGL.so.1", "libxcb-util.so.1"], {"libegl1", "libxcb-util1"}),
    ],
)
def test_every_missing_library_is_named_with_its_package(
    libraries, packages, unused_display, tmp_path
):
    for library in libraries:  # The loader finds this first, and cannot load it.
        (tmp_path / library).touch()
    said = refusal(DISPLAY=unused_display, LD_LIBRARY_PATH=str(tmp_path))
    assert set(said.split("sudo apt install")[1].split()) == packages


def test_files_from_the_desktop_come_together_and_wait_for_a_dialog(qapp):
    openings, taken = FileOpenings(qapp), []
    program, dialog = QEventLoop(), QEventLoop()

    def take(*paths):
        taken.append((paths, dialog.isRunning()))
        program.quit()

    def ask():
        openings.add(Path("a.txt"))
        openings.add(Path("b.txt"))
        QTimer.singleShot(250, dialog, dialog.quit)
        dialog.exec()

    openings.deliver_to(take)
    QTimer.singleShot(0, program, ask)
    QTimer.singleShot(60_000, program, program.quit)
    program.exec()
    openings.deleteLater()
    assert taken == [((Path("a.txt"), Path("b.txt")), False)]


def test_the_self_test_can_fail_and_leaves_the_persons_files_alone(user_folders):
    """That it passes is for .ci/run to show, in the frozen app."""
    broken = (
        "from annotator_app.session.session import Session; Session.confirm = lambda *_, **k: None;"
        "from annotator_app.cli import main; main(['self-test'])"
    )
    done = python("-c", broken)
    assert done.returncode == 1
    assert "The self-test failed: Enter did not confirm" in done.stderr
    assert not list(user_folders.glob("*/roi-annotator"))
