"""The rival ways in which people have divided a stretch of text into sentences and words."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotator_app.project.records import Subject
from annotator_app.project.team.claims import Claim, Claims
from annotator_app.project.team.texts import Imported, Sentence


@dataclass(frozen=True)
class Division:
    sentences: list[Sentence]
    claims: list[Claim]


@dataclass(frozen=True)
class Passage:
    """Sentences that repairs have tied together. The first division is the one in the corpus."""

    covers: frozenset[int]
    divisions: list[Division]

    @property
    def is_disputed(self) -> bool:
        return len(self.divisions) > 1

    def disputed_words(self) -> set[int]:
        return differing_words(division.sentences for division in self.divisions)


def differing_words(versions: Iterable[Iterable[Sentence]]) -> set[int]:
    """The ids of those that some version lacks, or spells otherwise."""
    words = [{tuple(word) for s in version for word in s["words"]} for version in versions]
    return {word_id for word_id, _ in set.union(*words) - set.intersection(*words)}


def repaired(*all_claims: Claims) -> list[frozenset[int]]:
    """The ids of each passage that some claim would have otherwise than it was imported."""
    return _connected(
        claim.value["covers"]
        for claims in all_claims
        for (subject, _), its_claims in claims.items()
        if subject is Subject.TEXT
        for claim in its_claims
        if claim.value["sentences"] is not None
    )


def passage(covers: frozenset[int], claims: Claims, imported: Imported) -> Passage:
    rivals = {
        (claim.author, claim.event, min(claim.value["covers"]), repr(claim.value)): claim
        for sentence_id in covers
        for claim in claims.get((Subject.TEXT, sentence_id), ())
    }
    as_imported = imported.sentences(covers)
    divisions: list[Division] = []
    for _, claim in sorted(rivals.items()):
        sentences = as_imported
        if own := claim.value["sentences"]:
            its_ids = claim.value["covers"]
            others = [sentence for sentence in as_imported if sentence["id"] not in its_ids]
            before = [sentence for sentence in others if sentence["id"] < min(its_ids)]
            sentences = [*before, *own, *others[len(before) :]]
        if not (same := next((d for d in divisions if d.sentences == sentences), None)):
            divisions.append(same := Division(sentences, []))
        same.claims.append(claim)
    return Passage(covers, divisions or [Division(as_imported, [])])


def _connected(groups: Iterable[Iterable[int]]) -> list[frozenset[int]]:
    group_of: dict[int, frozenset[int]] = {}
    for group in groups:
        united = frozenset[int]().union(*(group_of.get(n, {n}) for n in group))
        group_of |= dict.fromkeys(united, united)
    return sorted(set(group_of.values()), key=min)
