"""What people have made differently of, and what has been decided."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Final, NamedTuple

from annotator_app.corpus.layers import Layer
from annotator_app.project.records import Subject, Topic, topic_named
from annotator_app.project.storage.database import Database
from annotator_app.project.store import Store
from annotator_app.project.team import claims, passages, texts
from annotator_app.project.team.claims import Claim, Claims
from annotator_app.project.team.texts import Imported

KINDS: Final = {
    Subject.TAG: "Tagset",
    Subject.TEXT: "Tokenisation",
    Subject.WORD: "Tag",
    Subject.STATUS: "Exclusion",
}
"""In the order in which they are best decided."""
SENTENCE_BREAK: Final = "‖"


class Version(NamedTuple):
    title: str
    authors: Sequence[str]
    """None of them, for the project's own tagset."""
    value: Any

    @property
    def holders(self) -> str:
        return ", ".join(self.authors) or "as it stands"


@dataclass(frozen=True)
class Dispute:
    subject: Subject
    row_id: int
    matter: str
    """The word, the first words, or the tag."""
    versions: Sequence[Version]
    sentence_ids: Sequence[int] = ()
    sentence_number: int = 0
    layer: Layer | None = None
    """Of a word's tag, or of a tag in the tagset."""
    is_in_further_layer: bool = False

    @property
    def key(self) -> claims.Key:
        is_of_word = self.subject is Subject.WORD
        return self.layer if is_of_word and self.layer else self.subject, self.row_id

    @property
    def name(self) -> str:
        """It lasts for as long as the dispute does."""
        return f"{self.key[0] if self.is_in_further_layer else self.subject}-{self.row_id}"

    @property
    def kind(self) -> str:
        return (
            self.layer.heading if self.layer and self.is_in_further_layer else KINDS[self.subject]
        )

    @property
    def authors(self) -> list[str]:
        return sorted({author for version in self.versions for author in version.authors})

    @property
    def summary(self) -> str:
        return "; ".join(f"{version.title} ({version.holders})" for version in self.versions)


class Decided(NamedTuple):
    subject: str
    sentence_number: int
    matter: str
    versions: str
    outcome: str
    decided_by: str
    decided_at: str

    @property
    def kind(self) -> str:
        topic = topic_named(self.subject)
        return topic.heading if isinstance(topic, Layer) else KINDS[topic]

    @property
    def when(self) -> str:
        return f"{datetime.fromisoformat(self.decided_at):%Y-%m-%d %H:%M}"


def open_disputes(store: Store) -> list[Dispute]:
    """Whoever has since confirmed or retagged what was disputed has decided it too."""
    database = store.database
    if not (disputed := claims.stored(database, "is_disputed")):
        return []
    standing = database.rows(
        f"""SELECT id FROM event
            WHERE id > {claims.LAST_MERGE} AND target_id IS NULL AND id NOT IN undone_event"""
    )
    touched = claims.touches(database)
    closed = {key for (event_id,) in standing for key in touched[event_id]}
    disputes = list(_of_texts(database, disputed, closed))
    undivided = {n for dispute in disputes for n in dispute.sentence_ids}
    names, layers = store.tag_names(), store.layers()
    for (topic, row_id), rivals in disputed.items():
        if (topic, row_id) in closed or topic is Subject.TEXT:
            continue
        if topic is Subject.TAG:
            disputes.append(_of_tag(store, row_id, rivals, names))
        elif (dispute := _in_sentence(database, topic, row_id, rivals, names)) and (
            undivided.isdisjoint(dispute.sentence_ids)
        ):
            disputes.append(replace(dispute, is_in_further_layer=topic in layers[1:]))
    order, in_use = list(KINDS), (None, *layers)
    return sorted(
        (dispute for dispute in disputes if dispute.layer in in_use),
        key=lambda d: (d.sentence_number, order.index(d.subject), d.row_id, in_use.index(d.layer)),
    )


def decisions(store: Store) -> list[Decided]:
    """The latest first."""
    rows = store.database.rows(
        """SELECT iif(subject IN (SELECT name FROM live_layer WHERE position = 0), 'word', subject),
                  iif(subject = 'tag' OR is_removed, 0, position + 1),
                  matter, versions, outcome, a.name, at
           FROM decision JOIN event e ON e.id = event_id JOIN sentence s ON s.id = sentence_id
           JOIN annotator a ON a.id = annotator_id
           WHERE e.id NOT IN undone_event ORDER BY julianday(at) DESC, a.name, e.id DESC"""
    )
    return list(map(Decided._make, rows))


def tokens(sentences: Iterable[texts.Sentence]) -> list[str]:
    words = (token for s in sentences for token in (SENTENCE_BREAK, *(w[1] for w in s["words"])))
    return list(words)[1:]


def _of_texts(database: Database, disputed: Claims, closed: set[claims.Key]) -> Iterator[Dispute]:
    imported = Imported(database)
    for covers in passages.repaired(disputed):
        if closed.isdisjoint((Subject.TEXT, sentence_id) for sentence_id in covers):
            divisions = passages.passage(covers, disputed, imported).divisions
            titles = _differing_parts([tokens(division.sentences) for division in divisions])
            versions = [
                Version(title, _authors(division.claims), division.sentences)
                for title, division in zip(titles, divisions, strict=True)
            ]
            ids = [sentence["id"] for sentence in texts.present(database, covers)]
            number = database.value("SELECT position + 1 FROM sentence WHERE id = ?", ids[:1])
            yield Dispute(Subject.TEXT, min(covers), titles[0], versions, ids, number)


def _differing_parts(versions: Sequence[Sequence[str]]) -> list[str]:
    """Each without the start and the end that all have, but for a word where it would be empty."""

    def n_common(lists: Iterable[Iterable[str]]) -> int:
        columns = list(zip(*lists, strict=False))
        return next((n for n, column in enumerate(columns) if len(set(column)) > 1), len(columns))

    start = n_common(versions)
    end = n_common(reversed(words[start:]) for words in versions)
    if any(start + end == len(words) for words in versions):
        start, end = max(start - 1, 0), max(end - 1, 0)
    return [" · ".join(words[start : len(words) - end]) for words in versions]


def _in_sentence(
    database: Database,
    topic: Topic,
    row_id: int,
    rivals: Sequence[Claim],
    names: dict[int, str],
) -> Dispute | None:
    """None if a repair has removed the word or the sentence."""
    subject, layer = (Subject.WORD, topic) if isinstance(topic, Layer) else (topic, None)
    is_word = subject is Subject.WORD
    rows = database.rows(
        f"""SELECT s.id, s.position + 1, form
            FROM live_word w JOIN sentence s ON s.id = sentence_id
            WHERE {"w.id" if is_word else "s.id"} = ? ORDER BY w.position LIMIT 5""",
        (row_id,),
    )
    if not rows:
        return None
    versions = _versions(rivals, (lambda value: names.get(value[0])) if is_word else str)
    matter = " ".join(form for *_, form in rows)
    return Dispute(subject, row_id, matter, versions, [rows[0][0]], rows[0][1], layer)


def _of_tag(store: Store, tag_id: int, rivals: Sequence[Claim], names: dict[int, str]) -> Dispute:
    def title(value: dict[str, Any] | None) -> str:
        if value and "name" in value:
            return " · ".join(filter(None, value.values()))
        return f"merged into {names.get(value['merged_into'], '?')}" if value else "removed"

    own = claims.present_values(store.database, Subject.TAG, [tag_id])[tag_id]
    versions = _versions(rivals, title)
    if all(version.value != own for version in versions):
        versions.insert(0, Version(title(own), (), own))
    named = (
        value["name"] for value in (own, *(v.value for v in versions)) if "name" in (value or {})
    )
    return Dispute(Subject.TAG, tag_id, next(named, ""), versions, layer=store.layer_of_tag(tag_id))


def _versions(rivals: Sequence[Claim], title_of: Callable[[Any], str | None]) -> list[Version]:
    """Those that most people hold come first."""
    by_title: dict[str, list[Claim]] = {}
    for claim in rivals:
        if title := title_of(claim.value):
            by_title.setdefault(title, []).append(claim)
    versions = (Version(title, _authors(held), held[0].value) for title, held in by_title.items())
    return sorted(versions, key=lambda version: -len(version.authors))


def _authors(held: Iterable[Claim]) -> list[str]:
    return sorted({claim.author for claim in held})
