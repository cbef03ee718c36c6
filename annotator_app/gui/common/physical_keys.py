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
    key = (_by_mac_code if sys.platform == "darwin" else _by_scan_code)(event)
    is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
    return _SHIFTED.get(key, key) if is_shifted else key


def latin_of_character(character: str) -> str:
    """For one that comes with no key, as from an input method."""
    return _BY_CHARACTER.get(character.lower(), "")


def _by_scan_code(event: QKeyEvent) -> str:
    if not (code := event.nativeScanCode()):
        return _by_character(event)
    return _BY_SCAN_CODE.get(code - 8 * (sys.platform != "win32"), "")


def _by_mac_code(event: QKeyEvent) -> str:
    """Qt has no scan codes there. The code 0 is that of A, and also of a key that has none."""
    if code := event.nativeVirtualKey():
        return _BY_MAC_CODE.get(code, "").strip()
    is_other_letter = event.text().isalpha() and not event.text().isascii()
    return _by_character(event) or _BY_MAC_CODE[0] * is_other_letter


def _by_character(event: QKeyEvent) -> str:
    typed = event.text() if event.text().isprintable() else ""
    named = chr(event.key()) if event.key() <= sys.maxunicode else ""
    return latin_of_character(typed or named)
