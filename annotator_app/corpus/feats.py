"""How a word's features are spelt: `Case=Acc|Number=Plur`, as in CoNLL-U's FEATS."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Final

_NAME: Final = r"[^\s=|,;]++"
# People also divide features by spaces, commas and semicolons, and put spaces around the =.
_PAIR: Final = re.compile(rf"({_NAME}) *= *({_NAME}(?:, ?{_NAME}(?! *=))*+)[\s|,;]*+")
_COMBINED: Final = re.compile(r"([^|=]+?)(?:\||__)(_|[^|=]+=.+)")


def parse_features(feats: str | None) -> dict[str, str]:
    """Values by feature. There are none unless it is all pairs, with no feature twice."""
    found: dict[str, str] = {}
    text, at = (feats or "").strip(), 0
    while at < len(text):
        if not (pair := _PAIR.match(text, at)) or pair[1] in found:
            return {}
        found[pair[1]], at = pair[2].replace(" ", ""), pair.end()
    return found


def spelt(features: Mapping[str, str]) -> str:
    """In UD's order, which is alphabetical whatever the case. For no features it is `_`."""
    pairs = (
        f"{name}={','.join(sorted(dict.fromkeys(values.split(',')), key=str.lower))}"
        for name, values in features.items()
    )
    return "|".join(sorted(pairs, key=str.lower)) or "_"


@lru_cache(maxsize=2**13)
def in_ud_order(feats: str) -> str:
    """What cannot be read as features stays as it is."""
    return spelt(features) if (features := parse_features(feats)) else feats


def split_tag(tag: str) -> tuple[str, str | None]:
    """`NOUN|Case=Nom` as its tag and its features. Any other tag has None."""
    if (parts := _COMBINED.fullmatch(tag)) and (parts[2] == "_" or parse_features(parts[2])):
        return parts[1], in_ud_order(parts[2])
    return tag, None
