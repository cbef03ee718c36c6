"""The features that a project knows, and typing them by value."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Final, NamedTuple

from annotator_app.corpus.feats import in_ud_order, parse_features, spelt
from annotator_app.corpus.layers import NONE, Layer, fault_of_value
from annotator_app.corpus.tags.tagset import folded

__all__ = ["FeatureIndex", "in_ud_order", "meaning_of"]

_MOST_COMPLETIONS: Final = 9
_MOST_UNATTESTED: Final = 8
"""Of a universal feature's values, so many are offered before any is in use."""
_TERM: Final = re.compile(r"[^\s|;]+")
_AROUND_EQUALS: Final = re.compile(r" ?= ?")
_PERSON_AND_NUMBER: Final = re.compile(r"(?<![^\s.])([123])(?=[spd][a-z]*\b)", re.IGNORECASE)
_REMOVED: Final = ""


class _Universal(NamedTuple):
    parts_of_speech: list[str]
    """That take it in many languages."""
    values: dict[str, list[str]]
    """The commonest first. Each has its meaning, and then any usual abbreviations."""


@cache
def _universal() -> Mapping[str, _Universal]:
    table = (files("resources") / "tagsets" / "features.tsv").read_text("utf-8")
    found = {}
    for feature, takers, *cells in (line.split("\t") for line in table.splitlines()):
        pairs = (cell.partition("=") for cell in cells)
        found[feature] = _Universal(takers.split(), {v: names.split() for v, _, names in pairs})
    return found


def _other_names(feature: str, value: str) -> list[str]:
    universal = _universal().get(feature.partition("[")[0])  # Number[psor] has Number's values.
    return universal.values.get(value, []) if universal else []


def meaning_of(feature: str, value: str) -> str:
    """Such as "accusative", or nothing for a value that is not universal."""
    return "".join(_other_names(feature, value)[:1]).replace("-", " ")


class _Reading(NamedTuple):
    """What one term may mean. The costs of several add up, and the cheapest is the likeliest."""

    cost: float
    feature: str
    value: str


class FeatureIndex:
    """What each part of speech takes, from counts of words by part of speech and FEATS.

    A part of speech is any tag, or None where there is none. UD's universal features are known
    from the start.
    """

    def __init__(self, counts: Mapping[tuple[str | None, str], int]) -> None:
        # In both, None stands for all parts of speech together.
        self._wholes: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        self._pairs: defaultdict[str | None, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._names: dict[str, dict[str, list[str]]] = {}
        for feature, universal in _universal().items():
            for value in universal.values:
                self._know(feature, value)
        for (pos, feats), n in counts.items():
            self.add(pos, feats, n)

    def add(self, pos: str | None, feats: str, n: int = 1) -> None:
        pairs = parse_features(feats).items()
        for feature, value in pairs:
            self._know(feature, value)
        for each in {pos, None}:
            self._wholes[each][in_ud_order(feats)] += n
            self._pairs[each].update(dict.fromkeys(pairs, n))

    def offered(self, pos: str | None) -> dict[str, list[str]]:
        """The values that it has been seen with, by feature. Before that, those that are usual."""
        usual = {
            feature: list(universal.values)[:_MOST_UNATTESTED]
            for feature, universal in _universal().items()
            if pos in universal.parts_of_speech
        }
        if pos not in self._wholes and usual:
            return usual
        seen = self._pairs.get(pos, self._pairs.get(None, Counter()))
        taken = {
            feature: [value for value in values if (feature, value) in seen]
            for feature, values in self._names.items()
        }
        return {feature: values for feature, values in taken.items() if values}

    def known(self) -> dict[str, list[str]]:
        """Every feature, with all its values."""
        return {feature: list(values) for feature, values in self._names.items()}

    def complete(self, typed: str, current: str | None, pos: str | None) -> list[str]:
        """The whole FEATS that `typed` may turn `current` into, the likeliest first.

        Spaces divide its terms. `acc`, `accusative` or `case=acc` sets a value, and `Case=Obl` one
        that is new. `-case` or `-acc` removes a feature, and `_` all. Any may be cut short. If a
        term means nothing, there are no completions.
        """
        typed = _PERSON_AND_NUMBER.sub(r"\1 ", _AROUND_EQUALS.sub("=", typed))
        if not (terms := [part for term in _TERM.findall(typed) for part in self._parts(term)]):
            wholes = self._wholes.get(pos, self._wholes.get(None, Counter()))
            return [feats for feats, _ in wholes.most_common(_MOST_COMPLETIONS)]
        kept = parse_features(current)
        if NONE in terms:
            kept, terms = {}, [term for term in terms if term != NONE]
        beam: list[tuple[float, dict[str, str]]] = [(0, {})]
        for term in terms:
            readings = sorted(self._readings(term, kept, pos))[:_MOST_COMPLETIONS]
            grown = [
                # Nobody means to set one feature twice, as `imp imp` could.
                (cost + more + 6 * (bool(changes.get(feature))), changes | {feature: value})
                for cost, changes in beam
                for more, feature, value in readings
            ]
            beam = sorted(grown, key=lambda each: each[0])[:_MOST_COMPLETIONS]
        results = [kept | changes for _, changes in beam]
        if beam and all("=" in term for term in terms):  # It may be meant as the whole.
            results.insert(1, beam[0][1])
        spellings = (spelt({f: value for f, value in each.items() if value}) for each in results)
        return list(dict.fromkeys(spellings))[:_MOST_COMPLETIONS]

    def _know(self, feature: str, value: str) -> None:
        if value not in (values := self._names.setdefault(feature, {})):
            own = [value, feature] if value == "Yes" else [value]
            values[value] = list(map(folded, [*own, *_other_names(feature, value)]))

    def _parts(self, term: str) -> list[str]:
        """`acc,pl` and `acc.pl` are two terms, but `int,rel` may be one value."""
        term = term.strip(",.")
        if "=" in term:
            return [f"{name}={value}" for name, value in parse_features(term).items()] or [term]
        parts = list(filter(None, re.split("[,.]", term)))
        for feature, values in self._names.items() if "," in term else ():
            if set(map(folded, parts)) <= set(map(folded, values)):
                return [f"{feature}={term}"]
        return parts

    def _readings(self, term: str, kept: Mapping[str, str], pos: str | None) -> Iterator[_Reading]:
        name, equals, value = term.partition("=")
        if term.startswith("-") or value in (NONE, "-"):
            yield from self._removals(folded(name.removeprefix("-")), kept)
            return
        start, wanted = folded(name), folded(value if equals else name)
        for n, (feature, values) in enumerate(self._names.items()):
            by_name = _cost_of_match(start, _names_of(feature))
            if equals and by_name is None:
                continue
            for m, (known, names) in enumerate(values.items()):
                cost = _cost_of_match(wanted, names)
                if equals:  # What is spelt out in full outweighs what is usual.
                    cost = None if cost is None else 10 * (cost + (by_name or 0))
                elif cost is None and by_name is not None:
                    cost = 20 + by_name
                if cost is not None:
                    cost += self._rarity(feature, known, pos) - 0.2 * (feature in kept)
                    yield _Reading(cost + n / 1000 + m / 500, feature, known)
        if equals:
            yield from self._as_written(name, value)

    def _rarity(self, feature: str, value: str, pos: str | None) -> float:
        """Below 1 if the part of speech has it, from 2 if another has, and from 4 if none has."""
        universal = _universal().get(feature)
        is_unusual = not (universal and pos in universal.parts_of_speech)
        for floor, each in ((0.0, pos), (2.0 + is_unusual, None)):
            if each in self._pairs and (n := self._pairs[each][feature, value]) > 0:
                return floor + 1 / (1 + math.log1p(n))
        return 4 + 2 * is_unusual

    def _removals(self, start: str, kept: Mapping[str, str]) -> Iterator[_Reading]:
        for feature, value in kept.items():
            names = [feature, value, *_other_names(feature, value)]
            if (cost := _cost_of_match(start, list(map(folded, names)))) is not None:
                yield _Reading(cost, feature, _REMOVED)
        for feature in self._names:  # It is no fault to remove what is not there.
            if folded(feature) == start and feature not in kept:
                yield _Reading(0.5, feature, _REMOVED)

    def _as_written(self, name: str, value: str) -> Iterator[_Reading]:
        """After the known values that begin so. What is known is spelt as it is known."""
        feature = next((f for f in self._names if folded(f) == folded(name)), _capitalised(name))
        universal = self._names.get(feature.partition("[")[0], {})
        spellings = {
            name: known
            for known, names in (universal | self._names.get(feature, {})).items()
            for name in names
        }
        value = ",".join(spellings.get(folded(v), _capitalised(v)) for v in value.split(","))
        pair = f"{feature}={value}"
        if parse_features(pair) == {feature: value} and not fault_of_value(Layer.FEATS, pair):
            yield _Reading(40, feature, value)


@cache
def _names_of(feature: str) -> list[str]:
    """`Number[psor]` may be called `psor`."""
    name = folded(feature)
    return [name, *name.removesuffix("]").split("[")[1:]]


def _cost_of_match(typed: str, names: list[str]) -> float | None:
    """Nothing for one of the names itself, and more for its beginning."""
    if typed in names:
        return 0
    for n, name in enumerate(names):
        if name.startswith(typed):
            # Bantu1 is hardly short for Bantu12.
            return 8 if typed[-1:].isdigit() else 1.2 if n else 1
    return None


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
