"""From a file to its text."""

import codecs
import re
from pathlib import Path
from typing import Final

from annotator_app.errors import UserError, file_errors

BOM: Final = "\ufeff"
_ENCODING_OF_MARK: Final = {
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark is the start of this one.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def line_error(path: Path, line: int, fault: str) -> UserError:
    return UserError(f"{path}, line {line}: {fault}.")


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text with its line ends as they are. Unless told or marked otherwise, it is UTF-8."""
    with file_errors("read", path):
        data = path.read_bytes()
    marked = (name for mark, name in _ENCODING_OF_MARK.items() if data.startswith(mark))
    encoding = encoding or next(marked, "utf-8")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise UserError(f"There is no text encoding called {encoding!r}.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        fault = f"this is not {encoding} text. If it is text, name its encoding, such as cp1252"
        raise line_error(path, line, fault) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        fault = "a null character. If this is text, name its encoding, such as utf-16-le"
        raise line_error(path, line, fault)
    return text


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves U+2028 and its like inside their lines."""
    return re.split(r"\r\n?|\n", text)
