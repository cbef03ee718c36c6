"""Telling which legacy encoding some bytes are in, where that can be told.

Letter frequencies alone fail on the short files and small languages that are usual here. So
every reading is tried, and those that no writer could have meant are ruled out.
"""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Final

import regex

_LATIN: Final = ("cp1252", "cp1250", "iso8859-2", "iso8859-3", "cp1254", "cp1257")
_RARE_LATIN: Final = ("mac-roman", "cp850")
_OTHER_ALPHABETS: Final = (
    *("cp1251", "koi8-r", "cp866", "mac-cyrillic"),
    *("cp1253", "iso8859-7", "cp1255", "cp1256", "cp874"),
)
_COMMON_CHARACTERS: Final = {
    "gb18030": ("gb2312", 0xD7),
    "big5": ("big5", 0xC6),
    "shift-jis": ("shift-jis", 0x98),
    "euc-jp": ("euc-jp", 0xCF),
    "euc-kr": ("euc-kr", 0xC8),
}
"""East Asian standards put the characters of daily use first, up to this leading byte."""
ENCODINGS: Final = (*_LATIN, *_RARE_LATIN, *_OTHER_ALPHABETS, *_COMMON_CHARACTERS)
_ALPHABETS: Final = (
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áâãàçéêíóôõú", "àèéìíòóùú", "àçéèíïòóúü"),
    *("áéíóúàèëïöü", "åäöéšž", "åæøéóòô", "áðéíóúýþæöø", "äõöüšž", "àãéëñó", "çë"),
    *("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ"),
    *("çğıİöşüâîû", "ąčęėįšųūž", "āčēģīķļņšūž", "ċġħżàèìòù", "ĉĝĥĵŝŭ"),
)
"""The letters beyond a to z of languages that these code pages were made for."""
_SAMPLE_WORDS: Final = 3000
_FEW_LETTERS: Final = 10
_ENOUGH_LETTERS: Final = 100
_CLEAR_LEAD: Final = 0.15

_NOT_ASCII: Final = re.compile(rb"(?<![^\t\n\r ,;/])[^\t\n\r ,;/\x80-\xff]*+[^\t\n\r ,;/]+")
_NEVER_MEANT: Final = regex.compile(
    r"""
      [[\p{Cc}\p{Co}\p{Cn}\p{InBoxDrawing}]--\p{ASCII}]
    | \p{Ll}[\p{Lu}--\p{ASCII}] | [\p{Ll}--\p{ASCII}]\p{Lu}  # a capital in mid-word
    | \p{Latin}[[\p{L}\p{M}\p{Nd}]--[\p{Latin}0-9]]  # two scripts
    | [[\p{L}\p{M}]--\p{Latin}]\p{Latin}
    | \p{L}[[\p{S}\p{N}\p{P}]--[\p{ASCII}’‘–—…·´׳״־،]]\p{L}  # a sign in mid-word
    | [\p{Latin}--\p{ASCII}]{4} | ^\p{M} | [ςךםןףץ]\p{L}
    """,
    regex.VERBOSE | regex.VERSION1,
)
_LETTER: Final = regex.compile(r"[\p{L}--[\p{ASCII}ºªµ]]", regex.VERSION1)


def possible_readings(data: bytes) -> dict[str, list[str]]:
    """By encoding, the words that are not ASCII. Of encodings that agree, only the first."""
    words = [word[0] for word in islice(_NOT_ASCII.finditer(data), _SAMPLE_WORDS)]
    n_high = sum(byte > 0x7F for word in words for byte in word)
    is_accented_ascii = 3 * n_high < sum(map(len, words))
    readings: dict[str, list[str]] = {}
    for encoding in (*_LATIN, *_RARE_LATIN) if is_accented_ascii else ENCODINGS:
        with suppress(UnicodeError):
            reading = [word.decode(encoding) for word in words]
            if reading not in readings.values() and _could_be_meant(reading, encoding):
                readings[encoding] = reading
    return readings


def choose(readings: dict[str, list[str]]) -> str | None:
    """The encoding, unless more than one could be meant."""
    letters = {encoding: _LETTER.findall("".join(words)) for encoding, words in readings.items()}
    east_asian = [
        e for e in readings if e in _COMMON_CHARACTERS and len(letters[e]) >= _FEW_LETTERS
    ]
    if len(left := east_asian or list(readings)) <= 1:
        return next(iter(left), None)
    if set(left) <= {*_LATIN, *_RARE_LATIN}:
        fits = {encoding: _share_in_one_alphabet(letters[encoding]) for encoding in left}
        best = [e for e, fit in fits.items() if fit >= max(0.8, max(fits.values()) - 0.02)]
        usual = [encoding for encoding in best if encoding in _LATIN] or best
        return usual[0] if len(usual) == 1 else None
    if not east_asian and min(map(len, letters.values())) >= _ENOUGH_LETTERS:
        return _by_frequencies(readings)
    return None


def _could_be_meant(words: list[str], encoding: str) -> bool:
    if encoding not in _COMMON_CHARACTERS:
        return 20 * sum(bool(_NEVER_MEANT.search(word)) for word in words) <= len(words)
    standard, last = _COMMON_CHARACTERS[encoding]
    codes = [c.encode(standard, "ignore") for c in "".join(words)[:10_000] if not c.isascii()]
    return sum(len(code) == 2 and code[0] <= last for code in codes) > 0.85 * len(codes)


def _share_in_one_alphabet(letters: list[str]) -> float:
    small = Counter(letter if letter == "İ" else letter.lower() for letter in letters)
    most = max(sum(small[letter] for letter in alphabet) for alphabet in _ALPHABETS)
    return most / len(letters) if letters else 1


def _by_frequencies(readings: dict[str, list[str]]) -> str | None:
    from charset_normalizer import from_bytes

    def coherence(encoding: str) -> float:
        text = " ".join(readings[encoding]).encode()
        match = from_bytes(text, cp_isolation=["utf_8"]).best()
        return match.coherence - match.chaos if match else 0

    (second, _), (best, encoding) = sorted((coherence(e), e) for e in readings)[-2:]
    return encoding if best - second >= _CLEAR_LEAD else None
