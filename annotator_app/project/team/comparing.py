"""The versions of a dispute side by side."""

from collections.abc import Iterable, Sequence, Set
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from annotator_app.corpus.tags.tagset import Tag
from annotator_app.project.records import Subject
from annotator_app.project.store import Store
from annotator_app.project.team import claims
from annotator_app.project.team.disputes import Dispute, Version, tokens


class Comparison(NamedTuple):
    """A table with a heading for each row, and then a column for each version."""

    rows: Sequence[Sequence[str]]
    at_issue: Sequence[int]
    """The rows that the dispute is about."""
    words: Sequence[str] = ()
    """Of the sentence, if there is one."""
    also_disputed: Sequence[int] = ()
    """The rows that the sentence's other open disputes are about."""
    further_headings: Sequence[str] = ()
    """Of any columns after the versions."""


def comparison(store: Store, dispute: Dispute, all_open: Iterable[Dispute]) -> Comparison:
    if dispute.subject is Subject.TAG:
        return _of_tags(dispute)
    if dispute.subject is Subject.TEXT:
        return _of_texts([tokens(version.value) for version in dispute.versions])
    others = [d for d in all_open if d.sentence_ids == dispute.sentence_ids and d != dispute]
    return _of_sentence(store, dispute, {other.key for other in others})


def _of_sentence(store: Store, dispute: Dispute, others: Set[claims.Key]) -> Comparison:
    """A version's column has only what its own authors said. The last has what the project has."""
    sentence, names = store.sentence(dispute.sentence_ids[0]), store.tag_names()
    this, of_status = dispute.key, (Subject.STATUS, sentence.id)
    layer = dispute.layer or store.layers()[0]
    lines: dict[claims.Key, tuple[str, str]] = {}
    if of_status in {this, *others}:
        lines[of_status] = "(the sentence)", ""
    tags = sentence.layers[layer]
    for word_id, word, tag in zip(sentence.word_ids, sentence.words, tags, strict=True):
        lines[layer, word_id] = word, tag or ""
    held = claims.stored_for(store.database, layer, sentence.word_ids)
    held |= claims.stored_for(store.database, Subject.STATUS, [sentence.id])

    def said(key: claims.Key, version: Version) -> str:
        if key == this:  # One person may be behind two versions, from two copies.
            return version.title
        values = (claim.value for claim in held.get(key, ()) if claim.author in version.authors)
        titles = {value if key == of_status else names.get(value[0]) for value in values}
        return "/".join(sorted(filter(None, titles)))

    marks = dict.fromkeys(others, "? also disputed") | {this: "◀ this dispute"}
    rows = [
        [heading, *(said(key, version) for version in dispute.versions), marks.get(key, tag)]
        for key, (heading, tag) in lines.items()
    ]
    also_disputed = [n for n, key in enumerate(lines) if key in others]
    return Comparison(
        rows, [list(lines).index(this)], sentence.words, also_disputed, ["In the project"]
    )


def _of_tags(dispute: Dispute) -> Comparison:
    columns = (
        list(version.value.values()) if "name" in (version.value or {}) else [version.title]
        for version in dispute.versions
    )
    rows = list(zip_longest(map(str.capitalize, Tag._fields), *columns, fillvalue=""))
    return Comparison(rows, [n for n, row in enumerate(rows) if len(set(row[1:])) > 1])


def _of_texts(versions: Sequence[Sequence[str]]) -> Comparison:
    """Lined up at the words that all have."""
    first = versions[0]
    places = [
        {
            block.a + n: block.b + n
            for block in SequenceMatcher(None, first, other, autojunk=False).get_matching_blocks()
            for n in range(block.size)
        }
        | {len(first): len(other)}
        for other in versions
    ]
    rows: list[Sequence[str]] = []
    at_issue, starts = [], [0] * len(versions)
    for anchor in sorted(set.intersection(*map(set, places))):
        stops = [place[anchor] for place in places]
        between = (words[a:b] for words, a, b in zip(versions, starts, stops, strict=True))
        for cells in zip_longest(*between, fillvalue=""):
            at_issue.append(len(rows))
            rows.append(["", *cells])
        rows += [["", *[word] * len(versions)] for word in first[anchor : anchor + 1]]
        starts = [stop + 1 for stop in stops]
    return Comparison(rows, at_issue, first)
