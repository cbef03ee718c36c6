"""Telling which legacy encoding some bytes are in, where that can be told.

A guess from letter frequencies fails on the short files and small languages that are usual here. So
every reading is tried, and those that no writer could have meant are ruled out.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Final

import regex

ENCODINGS: Final = (
    *("cp1252", "cp1250", "iso8859-2", "iso8859-3", "cp1254", "cp1257", "mac-roman"),
    *("cp1251", "koi8-r", "cp1253", "iso8859-7", "cp1255", "cp1256", "cp874"),
    *("gb18030", "big5", "shift-jis", "euc-kr"),
)
_ALPHABETS: Final = (
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áâãàçéêíóôõú", "àèéìíòóùú", "àçéèíïòóúü"),
    *("áéíóúàèëïöü", "åäöéšž", "åæøéóòô", "áðéíóúýþæöø", "äõöüšž", "àãéëñó", "çë"),
    *("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ"),
    *("çğıİöşüâîû", "ąčęėįšųūž", "āčēģīķļņšūž", "ċġħżàèìòù", "ĉĝĥĵŝŭ"),
)
"""The letters beyond a to z of languages that these code pages were made for."""
_SAMPLE_WORDS: Final = 3000
_ENOUGH_LETTERS: Final = 100
_CLEAR_LEAD: Final = 0.15

_NOT_ASCII: Final = re.compile(rb"(?<![^\t\n\r ,;/])[^\t\n\r ,;/\x80-\xff]*+[^\t\n\r ,;/]+")
_NEVER_MEANT: Final = regex.compile(
    r"""
      [[\p{Cc}\p{Co}\p{Cn}]--\p{ASCII}]
    | \p{Ll}[\p{Lu}--\p{ASCII}] | [\p{Ll}--\p{ASCII}]\p{Lu}  # a capital in mid-word
    | \p{Latin}[[\p{L}\p{M}\p{Nd}]--[\p{Latin}0-9]] | [[\p{L}\p{M}]--\p{Latin}]\p{Latin}  # two scripts
    | \p{L}[[\p{S}\p{N}\p{P}]--[\p{ASCII}’‘–—…·´׳״־，。、]]\p{L}  # a sign in mid-word
    | [\p{Latin}--\p{ASCII}]{4} | ^\p{M} | [ςךםןףץ]\p{L}
    """,
    regex.VERBOSE | regex.VERSION1,
)
_LETTER: Final = regex.compile(r"[\p{L}--[\p{ASCII}ºªµ]]", regex.VERSION1)
_LATIN: Final = regex.compile(r"\p{Latin}")


def possible_readings(data: bytes) -> dict[str, list[str]]:
    """By encoding, the words that are not ASCII. Of encodings that agree, only the first."""
    words = [word[0] for word in islice(_NOT_ASCII.finditer(data), _SAMPLE_WORDS)]
    readings: dict[str, list[str]] = {}
    for encoding, reading in _readings(words):
        n_odd = sum(bool(_NEVER_MEANT.search(word)) for word in reading)
        if 20 * n_odd <= len(reading) and reading not in readings.values():
            readings[encoding] = reading
    return readings


def choose(readings: dict[str, list[str]]) -> str | None:
    """The encoding, unless more than one could be meant."""
    letters = {encoding: _LETTER.findall("".join(words)) for encoding, words in readings.items()}
    latin = [encoding for encoding in readings if all(map(_LATIN.match, letters[encoding]))]
    if len(readings) > 1 and len(latin) == len(readings):
        fitting = [encoding for encoding in latin if _is_one_alphabet(letters[encoding])]
        return fitting[0] if len(fitting) == 1 else None
    if len(readings) > 1 and min(map(len, letters.values())) >= _ENOUGH_LETTERS:
        return _by_frequencies(readings)
    return next(iter(readings)) if len(readings) == 1 else None


def _readings(words: list[bytes]) -> Iterator[tuple[str, list[str]]]:
    for encoding in ENCODINGS:
        with suppress(UnicodeError):
            yield encoding, [word.decode(encoding) for word in words]


def _is_one_alphabet(letters: list[str]) -> bool:
    used = {letter if letter == "İ" else letter.lower() for letter in letters}
    return any(used <= set(alphabet) for alphabet in _ALPHABETS)


def _by_frequencies(readings: dict[str, list[str]]) -> str | None:
    from charset_normalizer import from_bytes

    def coherence(encoding: str) -> float:
        text = " ".join(readings[encoding]).encode()
        match = from_bytes(text, cp_isolation=["utf_8"]).best()
        return match.coherence - match.chaos if match else 0

    (second, _), (best, encoding) = sorted((coherence(e), e) for e in readings)[-2:]
    return encoding if best - second >= _CLEAR_LEAD else None
