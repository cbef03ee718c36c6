"""From bytes to text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

from annotator_app.errors import UserError

BOM: Final = "\ufeff"
ENCODINGS: Final = (
    *("utf-8", "utf-16", "cp1252", "cp1250", "iso8859-2", "iso8859-3", "cp1254", "cp1257"),
    *("mac-roman", "cp850", "cp1251", "koi8-r", "cp866", "mac-cyrillic", "cp1253", "iso8859-7"),
    *("cp1255", "cp1256", "cp874", "gb18030", "big5", "shift-jis", "euc-jp", "euc-kr"),
)
"""The usual ones. Left to choose from all that it knows, chardet takes short French for Urdu."""
_DETECTED: Final = (*ENCODINGS, "utf-16-le", "utf-16-be", "utf-32")
# A text-mode write on Windows doubles the carriage return of a CSV row.
_LINE: Final = re.compile(r"(?!\Z)([^\r\n]*+)(?:\r\r\n|\r\n?|\n|\Z)")
_NO_CHARACTER: Final = re.compile("[\0\ud800-\udfff]")
_NOT_ASCII: Final = re.compile(r"\w{0,15}[^\0-\x7f][^\s,;/]{0,15}")


class Decoded(NamedTuple):
    text: str
    """With its line ends as they are, and in UTF-8 with any byte-order mark."""
    encoding: str
    warning: str | None = None
    """If a legacy encoding was guessed. It follows the file's name, and has no full stop."""


def line_error(path: Path, line: int, fault: str) -> UserError:
    return UserError(f"{path}, line {line}: {fault}{'' if fault.endswith('?') else '.'}")


def decode(
    data: bytes, path: Path, encoding: str | None = None, *, advice: str = "name its encoding"
) -> Decoded:
    """`advice` says what to do if the encoding is wrong."""
    used = encoding or _detect(data)
    try:
        text = data.decode(used)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        fault = f"this is not {used} text. If the file is not damaged, {advice}"
        raise line_error(path, line, fault) from None
    except (LookupError, ValueError):
        raise UserError(f"There is no text encoding called {encoding!r}.") from None
    if odd := _NO_CHARACTER.search(text):
        kind = "a null character" if odd[0] == "\0" else "half a character"
        line = text.count("\n", 0, odd.start()) + 1
        raise line_error(path, line, f"{kind}. If this is text, {advice}")
    if encoding or used.startswith("utf"):
        return Decoded(text, used)
    words = " ".join(dict.fromkeys(word[0] for word in islice(_NOT_ASCII.finditer(text), 5)))
    warning = f"is not UTF-8, and was read as {used}, a guess. If “{words}” is wrong, {advice}"
    return Decoded(text, used, warning)


def _detect(data: bytes) -> str:
    if data.startswith(BOM.encode()):
        return "utf-8"
    with suppress(UnicodeError):
        if "\0" not in data.decode():  # ASCII in UTF-16 is valid UTF-8 too.
            return "utf-8"
    import chardet  # Slow to import, and most files are UTF-8.

    guess = chardet.detect(
        data, max_bytes=len(data), include_encodings=_DETECTED, compat_names=False
    )
    return guess["encoding"] or "utf-8"


def split_lines(text: str) -> Iterator[str]:
    """Unlike `str.splitlines`, this leaves U+2028 and its like inside their lines."""
    return (line[1] for line in _LINE.finditer(text))
