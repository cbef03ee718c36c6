"""How the app presents itself to each system: its icon, version and file type."""

import re
from pathlib import Path
from typing import Any, Final

from annotator_app import DISTRIBUTION, NAME
from annotator_app.files.atomic_write import PROJECT_SUFFIX
from shipping.contents import PROJECT, ROOT

VERSION: Final[str] = PROJECT["version"]
ICON: Final = ROOT / "resources" / "icon.svg"
_COPYRIGHT: Final = re.findall("Copyright .*", (ROOT / "LICENSE").read_text("utf-8"))[0]
_PROJECT_TYPE: Final = f"{DISTRIBUTION}.project"
_ICON_PIXELS: Final = 1024
_US_ENGLISH, _UNICODE = 0x0409, 1200


def draw_icons(folder: Path) -> tuple[Path, Path]:
    """For Windows, and for macOS."""
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(_ICON_PIXELS, _ICON_PIXELS))
    if not reader.read().save(str(folder / "icon.png")):
        raise SystemExit(f"Cannot draw {ICON}: {reader.errorString()}")
    icons = folder / "icon.ico", folder / "icon.icns"
    with Image.open(folder / "icon.png") as image:
        for icon in icons:
            image.save(icon)
    return icons


def windows_version(executable: str) -> Any:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", VERSION)[:3]), 0, 0, 0)[:4]
    strings = {
        "FileDescription": NAME,
        "FileVersion": VERSION,
        "InternalName": executable,
        "LegalCopyright": _COPYRIGHT,
        "OriginalFilename": f"{executable}.exe",
        "ProductName": NAME,
        "ProductVersion": VERSION,
    }
    table = [info.StringStruct(*item) for item in strings.items()]
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            info.StringFileInfo([info.StringTable(f"{_US_ENGLISH:04X}{_UNICODE:04X}", table)]),
            info.VarFileInfo([info.VarStruct("Translation", [_US_ENGLISH, _UNICODE])]),
        ],
    )


def macos_plist() -> dict[str, object]:
    return {
        # PyInstaller would take these two from whichever executable it met first or last.
        "CFBundleExecutable": NAME,
        "LSBackgroundOnly": False,
        "CFBundleVersion": VERSION,
        "NSHighResolutionCapable": True,
        "NSHumanReadableCopyright": _COPYRIGHT,
        "NSPrincipalClass": "NSApplication",
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": _PROJECT_TYPE,
                "UTTypeDescription": f"{NAME} project",
                "UTTypeConformsTo": ["public.data", "public.database"],
                "UTTypeTagSpecification": {"public.filename-extension": [PROJECT_SUFFIX[1:]]},
            }
        ],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": f"{NAME} project",
                "CFBundleTypeIconFile": "icon.icns",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [_PROJECT_TYPE],
            },
            {
                "CFBundleTypeName": "Corpus",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "None",  # It can be dropped on the icon, but is not claimed.
                "LSItemContentTypes": ["public.data", "public.folder"],
            },
        ],
    }
