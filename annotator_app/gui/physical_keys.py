"""What a key would type on a US layout, so that Latin tags can be typed under any other."""

import sys
from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

_ROWS: Final = ("1234567890-=", "qwertyuiop[]", "asdfghjkl;'`", "zxcvbnm,./")
_PLAIN: Final = "".join(_ROWS)
_SHIFTED: Final = dict(zip(_PLAIN, '!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"~ZXCVBNM<>?', strict=True))
_BY_SCAN_CODE: Final = {
    code: key
    for first, row in zip((2, 16, 30, 44), _ROWS, strict=True)
    for code, key in enumerate(row, first)
}
"""As Windows numbers keys. X11 and Wayland add 8."""
_BY_MAC_CODE: Final = dict(enumerate("asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm."))
_BY_CHARACTER: Final = {
    character: key
    for layout in (
        "йцукенгшщзхъ фывапролджэё ячсмитьбю.",
        ";ςερτυθιοπ[] ασδφγηξκλ´'` ζχψωβνμ,./",
        "ضصثقفغعهخحجد شسيبلاتنمكطذ ئءؤرﻻىةوزظ",
        "/'קראטוןםפ[] שדגכעיחלךף,; זסבהנמצתץ.",
    )
    for character, key in zip(layout.replace(" ", ""), "".join(_ROWS[1:]), strict=True)
    if not character.isascii()
} | {"لا": "b", "і": "s"}
"""For a key that comes with no code, as from a keyboard on screen: the usual layouts."""


def latin_text(event: QKeyEvent) -> str:
    """Nothing if it cannot be told."""
    if not event.nativeScanCode():
        typed = event.text() if event.text().isprintable() else ""
        named = chr(event.key()) if event.key() <= sys.maxunicode else ""
        key = _BY_CHARACTER.get((typed or named).lower(), "")
    elif sys.platform == "darwin":
        key = _BY_MAC_CODE.get(event.nativeVirtualKey(), "").strip()
    else:
        key = _BY_SCAN_CODE.get(event.nativeScanCode() - 8 * (sys.platform != "win32"), "")
    is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
    return _SHIFTED.get(key, key) if is_shifted else key
