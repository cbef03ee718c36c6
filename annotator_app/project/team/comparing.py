"""The versions of a dispute side by side."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from annotator_app.corpus.tagset import Tag
from annotator_app.project.records import Subject
from annotator_app.project.store import Store
from annotator_app.project.team import claims
from annotator_app.project.team.disputes import Dispute, tokens


class Comparison(NamedTuple):
    """A table with a heading for each row, and then a column for each version."""

    rows: Sequence[Sequence[str]]
    at_issue: Sequence[int]
    """The rows that the dispute is about."""
    words: Sequence[str] = ()
    """Of the sentence, if there is one."""


def comparison(store: Store, dispute: Dispute) -> Comparison:
    if dispute.subject is Subject.TAG:
        return _of_tags(dispute)
    if dispute.subject is Subject.TEXT:
        return _of_texts([tokens(version.value) for version in dispute.versions])
    sentence, names = store.sentence(dispute.sentence_ids[0]), store.tag_names()
    held = claims.stored_for(store.database, Subject.WORD, sentence.word_ids)
    rows = []
    for word_id, word, tag in zip(sentence.word_ids, sentence.words, sentence.tags, strict=True):
        by = {c.author: names.get(c.value[0]) for c in held.get((Subject.WORD, word_id), ())}
        tags = ({by.get(author) for author in version.authors} for version in dispute.versions)
        rows.append([word, *(tag or "/".join(sorted(filter(None, its))) for its in tags)])
    at_issue = [sentence.word_ids.index(dispute.row_id)] if dispute.subject is Subject.WORD else []
    return Comparison(rows, at_issue, sentence.words)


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
