"""What weights are kept for: each tag, and each part that several structured tags share.

The score of `n-s---fa-` is its own plus those of noun, singular, feminine and accusative. So a
rare tag learns from every tag that has one of its parts.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import Floats, Ids
from tagger._compiler import step
from tagger._hashing import ABSENT
from tagger._lanes import LANES, Lanes, each, greater_of, highest, load, padded, store, total
from tagger._rows import add_four_rows

MOST_PARTS: Final = 12
_FEWEST_TAGS: Final = 100
"""A smaller tagset soon has examples enough of each tag."""
_SEPARATORS: Final = re.compile(r"[|.:;,+_\-/ ]+")
_IMPOSSIBLE: Final = -1e30
"""Below any sum of weights. If the padding won, a beam would be left with no path."""
_FLOOR: Final = -32.0


class Labels(NamedTuple):
    """A row of scores holds the tags and then the parts, each padded to whole lanes."""

    n_tags: int
    tag_width: int
    blank: Floats
    """The scores before any feature is added: zero, but hopeless for the padding among tags."""
    parts: Ids
    """Where each tag's parts lie in a row, in shape (tags, the most that one has). 0 is none."""
    members: Floats
    """Which tags have each part, as ones and zeros, in shape (part_width, tag_width)."""


def labels_of(n_tags: int, names: Sequence[str]) -> Labels:
    return labels_with_parts(n_tags, shared_parts(names))


def labels_with_parts(n_tags: int, split: Sequence[Sequence[Hashable]]) -> Labels:
    """`split` has each tag's parts, or nothing. They are numbered as they first occur."""
    tag_width = padded(n_tags)
    places: dict[Hashable, int] = {}
    parts = np.zeros((n_tags, max(map(len, split), default=0)), np.int32)
    for tag, its_parts in enumerate(split):
        for n, part in enumerate(its_parts):
            parts[tag, n] = tag_width + places.setdefault(part, len(places))
    blank = np.zeros(tag_width + padded(len(places)), np.float32)
    blank[n_tags:tag_width] = _IMPOSSIBLE
    members = np.zeros((len(blank) - tag_width, tag_width), np.float32)
    tags, columns = np.nonzero(parts)
    members[parts[tags, columns] - tag_width, tags] = 1
    return Labels(n_tags, tag_width, blank, parts, members)


def columns_of(labels: Labels) -> Ids:
    """For each tag, where it and its parts lie in a row, and then ABSENT."""
    parts = np.where(labels.parts > 0, labels.parts, ABSENT)
    return np.column_stack([np.arange(labels.n_tags), parts]).astype(np.int32)


def shared_parts(names: Sequence[str]) -> list[list[Hashable]]:
    """Nothing, unless few parts make up many tags."""
    if len(names) < _FEWEST_TAGS:
        return []
    split = _split(names)
    uses = Counter(part for parts in split for part in parts)
    shared = [[part for part in parts if uses[part] > 1][:MOST_PARTS] for parts in split]
    n_distinct = sum(n > 1 for n in uses.values())
    return shared if n_distinct < len(names) and sum(map(len, shared)) > 2 * len(names) else []


def _split(names: Sequence[str]) -> list[list[Hashable]]:
    """At separators, as in `NOUN|Case=Acc` or `subst:sg:acc`; else by position, as in `Ncfsa`."""
    fields = [[field for field in _SEPARATORS.split(name) if field] for name in names]
    have_one_length = Counter(map(len, names)).most_common(1)[0][1] > 0.9 * len(names)
    if not have_one_length and sum(len(parts) > 1 for parts in fields) > len(names) / 2:
        return [list(dict.fromkeys(parts)) for parts in fields]
    return [[part for part in enumerate(name) if part[1].isalnum()] for name in names]


@step
def to_probabilities(labels: Labels, sharpness: np.float32, scores: Floats) -> np.float32:
    """Put the softmax in place of the tags' scores, and return its highest. None is zero."""
    for first in range(0, len(labels.members), 4):
        of_parts, of_tags = scores[labels.tag_width + first :], scores[: labels.tag_width]
        add_four_rows(labels.members[first], 0, of_parts, of_tags)
    tops = load(scores, 0)
    for at in range(LANES, labels.tag_width, LANES):
        tops = greater_of(tops, load(scores, at))
    top, sums = each(highest(tops)), each(0)
    for at in range(0, labels.tag_width, LANES):
        powers = _exp(greater_of((load(scores, at) - top) * each(sharpness), each(_FLOOR)))
        store(scores, at, powers)
        sums = sums + powers
    share = np.float32(1) / total(sums)
    for at in range(0, labels.tag_width, LANES):
        store(scores, at, load(scores, at) * each(share))
    return share


@step
def _exp(x: Lanes) -> Lanes:
    """e^x for _FLOOR <= x <= 0, as (e^(x/64))^64 by Taylor series."""
    small, power = x * each(1 / 64), each(1)
    for order in (6, 5, 4, 3, 2, 1):
        power = each(1) + power * (small * each(1 / order))
    for _ in range(6):
        power = power * power
    return power


@step
def share_with_parts(labels: Labels, tag_share: float, part_share: float, slopes: Floats) -> None:
    """Given the gradient for tags, fill in that for parts, and scale each by its share."""
    for part in range(0, len(labels.members), 2):
        one, other = each(0), each(0)
        for at in range(0, labels.tag_width, LANES):
            one = one + load(slopes, at) * load(labels.members[part], at)
            other = other + load(slopes, at) * load(labels.members[part + 1], at)
        slopes[labels.tag_width + part] = part_share * total(one)
        slopes[labels.tag_width + part + 1] = part_share * total(other)
    for at in range(0, labels.tag_width, LANES):
        store(slopes, at, load(slopes, at) * each(tag_share))
