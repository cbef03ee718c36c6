import os
from pathlib import Path

import pytest
from hypothesis import settings

from annotator_app.cli import main
from tests.fakes import FakeClock

os.environ["QT_QPA_PLATFORM"] = os.environ.get("TEST_QT_PLATFORM", "offscreen")
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def skip_outside_ci(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        skip_outside_ci("the real corpora are not at ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory, monkeypatch):
    """No test touches the real user's preferences, logs or demo."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("config", "data", "log", "cache"):
        monkeypatch.setattr(f"platformdirs.PlatformDirs.user_{kind}_dir", str(home / kind))
    for name in ("CONFIG", "DATA", "STATE", "CACHE"):  # For child processes.
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    return home


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def cli(capsys):
    """Run a command and return its standard output, or with `fails`, its standard error."""

    def run(*arguments, fails=False):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        out, run.stderr = capsys.readouterr()
        assert bool(ending.value.code) == fails, run.stderr
        return run.stderr if fails else out

    return run
