"""The licences of all that the frozen app holds, gathered from where it came from."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path
from typing import Final, NamedTuple

from annotator_app import DISTRIBUTION, NAME
from shipping.contents import ROOT

_LICENCE_NAME: Final = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.py[ci]?$)", re.IGNORECASE)
_QT: Final = ("pyside6", "shiboken6")
_PREFACE: Final = f"""\
{NAME} is under the MIT licence. It comes with the software listed below, whose
licences are in the folders beside this file.

Qt, PySide6 and Shiboken are copyright The Qt Company Ltd. and other contributors, and are used
under the GNU Lesser General Public License, version 3. They are unmodified shared libraries, which
you may replace with your own builds. Their source is at https://download.qt.io/official_releases/
and the third-party code in Qt is listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html

"""


class _Part(NamedTuple):
    name: str
    version: str
    texts: list[Path]


def gather_licences(shipped: Iterable[str], folder: Path) -> None:
    """`shipped` names the source of each file in the app. One without a licence stops the build."""
    sources = {Path(name).resolve() for name in shipped if Path(name).is_absolute()}
    parts = [_Part(DISTRIBUTION, distribution(DISTRIBUTION).version, [ROOT / "LICENSE"]), _python()]
    for package in distributions():
        files = {Path(file.locate()).resolve() for file in package.files or ()}
        if package.name != DISTRIBUTION and (files & sources or package.name == "pyinstaller"):
            parts.append(_Part(package.name, package.version, _texts_of(package, files)))
        sources -= files
    if sys.platform == "linux":  # Elsewhere, the other libraries come with Python.
        libraries = (file for file in sources if re.match(r"lib(?!python).*\.so", file.name))
        parts += _system_parts(libraries)
    if lacking := [part.name for part in parts if not part.texts]:
        raise SystemExit(f"No licence text was found for {', '.join(lacking)}.")
    _write(sorted(parts, key=lambda part: part.name.lower()), folder)


def _texts_of(package: Distribution, files: set[Path]) -> list[Path]:
    texts = sorted(file for file in files if _LICENCE_NAME.match(file.name))
    if package.name.lower().startswith(_QT):
        standard = Path(str(distribution("spdx").locate_file("spdx/data")))
        texts += [standard / f"{name}.txt" for name in ("LGPL-3.0", "GPL-3.0", "ICU")]
    return texts


def _python() -> _Part:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = [text for place in places if (text := place / "LICENSE.txt").is_file()]
    return _Part("Python", platform.python_version(), texts)


def _system_parts(libraries: Iterable[Path]) -> Iterator[_Part]:
    if not shutil.which("dpkg-query"):
        raise SystemExit(
            "Build on Debian or Ubuntu, whose packages give their libraries' licences."
        )
    for package in sorted({_debian_package(library) for library in libraries}):
        name = package.split(":")[0]
        notice = Path("/usr/share/doc", name, "copyright")
        texts = [notice] if notice.is_file() else []
        said = notice.read_text("utf-8", "replace") if texts else ""
        cited = map(Path, set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", said)))
        texts += sorted(text for text in cited if text.is_file())
        yield _Part(name, _dpkg("--show", "--showformat=${Version}", package), texts)


def _debian_package(library: Path) -> str:
    # dpkg may know a file in /usr/lib as one in /lib.
    if not (owners := _dpkg("--search", f"*{str(library).removeprefix('/usr')}")):
        raise SystemExit(f"{library} is in no package, so its licence is unknown.")
    return owners.splitlines()[-1].split(": ")[0]


def _dpkg(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout


def _write(parts: list[_Part], folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for part in parts:
        # macOS will not sign an app with a dot in the name of some folders.
        (place := folder / part.name.replace(".", "-")).mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(part.texts):
            name = f"{number}-{text.name}" if (place / text.name).exists() else text.name
            shutil.copyfile(text, place / name)
    listing = "".join(f"{part.name} {part.version}\n" for part in parts)
    (folder / "README.txt").write_text(_PREFACE + listing, "utf-8")
