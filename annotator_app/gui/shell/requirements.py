"""What Qt needs of the system, and what to tell a person who lacks it. This does not import Qt."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Final

from annotator_app import DISTRIBUTION
from annotator_app.errors import UserError

# By library, the Debian package that holds it.
_FOR_QT: Final = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11: Final = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_PACKAGES: Final = _FOR_QT | _FOR_X11
NO_FONTS: Final = (
    "The window needs a font, and this system has none. "
    "On Debian and Ubuntu, run: sudo apt install fontconfig fonts-dejavu-core"
)
_ADVICE: Final = (
    "Start the program from a desktop, or connect with ssh -X. "
    f"The commands in {DISTRIBUTION} --help need no display."
)


@contextmanager
def system_libraries() -> Iterator[None]:
    """Around the first import of Qt."""
    try:
        yield
    except ImportError as error:
        if not any(name in f"{error.name} {error}".lower() for name in ("qt", "pyside", "shibok")):
            raise
        # The loader names only the first, and nobody should have to come back for each.
        missing = _missing(_PACKAGES if os.environ.get("DISPLAY") else _FOR_QT)
        raise UserError(
            _how_to_install(missing)
            if missing
            else f"Qt, which draws the window, cannot be loaded ({error}). "
            "Install what is missing, or install the program again."
        ) from error


def display_fault() -> str:
    """Why Qt could use none of its platforms."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform == "linux" and (not chosen or re.search("xcb|wayland", chosen)):
        names = ("DISPLAY", "WAYLAND_DISPLAY")
        displays = [f"{name}={os.environ[name]}" for name in names if os.environ.get(name)]
        if not displays:
            return f"There is no display for the window. {_ADVICE}"
        if missing := _missing(_FOR_X11):
            return _how_to_install(missing)
        if chosen != "wayland" or "WAYLAND_DISPLAY" in os.environ:
            return f"The display cannot be reached ({', '.join(displays)}). {_ADVICE}"
    if chosen:
        return f"Qt cannot use the platform {chosen!r}. Unset QT_QPA_PLATFORM, and try again."
    return "Qt, which draws the window, cannot start. Install the program again."


def _missing(libraries: Iterable[str]) -> list[str]:
    """Those at fault themselves, and not for want of another."""
    if sys.platform != "linux":
        return []
    from ctypes import CDLL

    missing = []
    for library in libraries:
        try:
            CDLL(library)
        except OSError as error:
            said = str(error.__cause__ or error)  # A frozen app wraps the loader's words.
            missing.append(next((name for name in _PACKAGES if name in said), library))
    return list(dict.fromkeys(missing))


def _how_to_install(libraries: list[str]) -> str:
    packages = " ".join(_PACKAGES[library] for library in libraries)
    return (
        f"The window needs {', '.join(libraries)}, which this system lacks. "
        f"On Debian and Ubuntu, run: sudo apt install {packages}"
    )
