"""Install the last commit in each way, into a fresh environment, and have it do its main job.

python -m shipping.check_installs [wheel] [sdist] [git]
"""

import argparse
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from annotator_app import DISTRIBUTION
from shipping.check_commands import Program, check_commands
from shipping.contents import ROOT

_WAYS: Final = ("wheel", "sdist", "git")


def _sources(folder: Path) -> dict[str, str]:
    """The wheel is built from the sdist, and that from a clone, which has no stray files."""
    clone, built = folder / "clone", folder / "built"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    python = _environment(folder / "builder", "build") / "python"
    subprocess.run([python, "-I", "-m", "build", "--outdir", built, clone], check=True)
    (wheel,), (sdist,) = built.glob("*.whl"), built.glob("*.tar.gz")
    return {"wheel": str(wheel), "sdist": str(sdist), "git": f"git+{clone.as_uri()}"}


def _environment(folder: Path, requirement: str) -> Path:
    """Its folder of programs."""
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if sys.platform == "win32" else "bin")
    install = [str(programs / "python"), "-I", "-m", "pip", "install", "--quiet", requirement]
    subprocess.run(install, check=True)
    return programs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("ways", nargs="*", help=f"of {', '.join(_WAYS)}; all if not given")
    ways = parser.parse_args().ways or _WAYS
    if unknown := set(ways) - set(_WAYS):
        parser.error(f"there is no way called {unknown.pop()}")
    with TemporaryDirectory() as shared:
        sources = _sources(Path(shared))
        for way in ways:
            with TemporaryDirectory() as name:
                folder = Path(name)
                programs = _environment(folder / "environment", sources[way])
                run = Program(programs / DISTRIBUTION, folder, home=folder)
                print(run("self-test"), end="")
                check_commands(run)
            print(f"It works from the {way}.\n", flush=True)


if __name__ == "__main__":
    main()
