"""From bytes to text."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from annotator_app.errors import UserError

BOM: Final = "\ufeff"
UTF_8: Final = "utf-8"
_ENCODING_OF_MARK: Final = {
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark is the start of this one.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: UTF_8,
}
_SAMPLE_BYTES: Final = 2**16
# A text-mode write on Windows doubles the carriage return of a CSV row.
_LINE: Final = re.compile(r"(?!\Z)([^\r\n]*+)(?:\r\r\n|\r\n?|\n|\Z)")
_NO_CHARACTER: Final = re.compile("[\0\ud800-\udfff]")


class Decoded(NamedTuple):
    text: str
    """With its line ends as they are."""
    encoding: str
    example: str | None = None
    """If the encoding had to be inferred, a word by which a person can check it."""


def line_error(path: Path, line: int, fault: str) -> UserError:
    return UserError(f"{path}, line {line}: {fault}{'' if fault.endswith('?') else '.'}")


def decode(
    data: bytes, path: Path, encoding: str | None = None, *, advice: str | None = None
) -> Decoded:
    """`advice` is for a file whose encoding the user has no way to name."""
    marked = (name for mark, name in _ENCODING_OF_MARK.items() if data.startswith(mark))
    encoding = encoding or next(marked, None) or _unmarked_utf_16(data[:_SAMPLE_BYTES])
    try:
        decoded = Decoded(data.decode(encoding or UTF_8), encoding or UTF_8)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        if encoding:
            raise line_error(
                path, line, f"this is not {encoding} text. Check the encoding"
            ) from None
        decoded = _from_code_page(data, path, line, advice)
    except (LookupError, ValueError):
        raise UserError(f"There is no text encoding called {encoding!r}.") from None
    if odd := _NO_CHARACTER.search(decoded.text):
        line = decoded.text.count("\n", 0, odd.start()) + 1
        kind = "a null character" if odd[0] == "\0" else "half a character"
        advice = advice or "If this is text, name its encoding, such as utf-16-le"
        raise line_error(path, line, f"{kind}. {advice}")
    return decoded


def split_lines(text: str) -> Iterator[str]:
    """Unlike `str.splitlines`, this leaves U+2028 and its like inside their lines."""
    return (line[1] for line in _LINE.finditer(text))


def _unmarked_utf_16(sample: bytes) -> str | None:
    """Its spaces and line ends have a null byte, and always on the same side."""
    for encoding in ("utf-16-le", "utf-16-be") if b"\0" in sample and len(sample) % 2 == 0 else ():
        text = sample.decode(encoding, errors="replace")
        n_spaces = sum(map(text.count, " \t\n"))
        if "\0" not in text and n_spaces and 2 * n_spaces > sum(map(sample.count, b" \t\n")) / 2:
            return encoding
    return None


def _from_code_page(data: bytes, path: Path, line: int, advice: str | None) -> Decoded:
    from annotator_app.files import code_pages

    leniently = data[: 2**22].decode(UTF_8, errors="replace")
    n_bad = leniently.count("\ufffd")
    if len(leniently) - len(leniently.encode("ascii", errors="ignore")) >= 2 * n_bad:
        raise line_error(
            path, line, f"the file is {UTF_8}, but here is damaged or in another encoding"
        )
    readings = {} if b"\0" in data else code_pages.possible_readings(data)
    if encoding := code_pages.choose(readings):
        return Decoded(decode(data, path, encoding).text, encoding, readings[encoding][0][:30])
    raise line_error(
        path, line, f"this is not {UTF_8} text. {advice or _ask_for_encoding(readings)}"
    )


def _ask_for_encoding(readings: dict[str, list[str]]) -> str:
    if not readings:
        return "If it is text, name its encoding, such as cp1252"
    telling = max(zip(*readings.values(), strict=True), key=lambda words: len(set(words)))
    options = [f"{name} reads “{word[:30]}”" for name, word in zip(readings, telling, strict=True)]
    return f"Name its encoding: {', '.join(options[:5])}"
