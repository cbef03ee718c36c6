"""Dealing the pool out to a team, so that no two people teach the tagger the same thing."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator_app.annotator_names import fault_of_name
from annotator_app.errors import Progress, UserError, file_errors, no_progress, part_of
from annotator_app.project.store import Store
from annotator_app.project.team import shares
from annotator_app.session.learning.encoded_project import EncodedProject, encode_project
from annotator_app.session.session import timings_of
from annotator_app.wording import counted, duration
from selection import CostModel, Pool, Snapshot, Strategy, fit_cost_model, learn

_MOST_WORDS: Final = 1_000_000
_COLD_CANDIDATES: Final = 20_000
_COLD_NEED_POWER: Final = 0.55
_COLD_ERROR_RATE: Final = 0.3


@dataclass(frozen=True)
class Deal:
    """Each share ends with `sentences`, or if `hours` are given, with those."""

    annotators: Sequence[str]
    sentences: int = 200
    hours: float | None = None
    overlap: float = 0.1
    """The part of each share that everybody gets."""

    def fault(self) -> str | None:
        if not self.annotators or not all(name.strip() for name in self.annotators):
            return "Name each annotator."
        if fault := next(filter(None, map(fault_of_name, self.annotators)), None):
            return fault
        if len(set(self.annotators)) < len(self.annotators):
            return "Name each annotator only once."
        if not 0 <= self.overlap <= 1:
            return "The overlap is a share of the sentences, from 0 to 1."
        if self.sentences < 1 or not (self.hours is None or 0 < self.hours < math.inf):
            return "A share needs some sentences or some hours."
        return None


class HandOut(NamedTuple):
    annotator: str
    path: Path
    n_sentences: int
    n_common: int
    seconds: float

    def summary(self, file: object) -> str:
        extent = f"{counted(self.n_sentences, 'sentence')} ({self.n_common:,} in common)"
        return f"{self.annotator}: {extent}, about {duration(self.seconds / 3600)}, in {file}"


class _Card(NamedTuple):
    sentence: int
    length: int
    corrections: float


class _Hand:
    def __init__(self, deal: Deal, cost_model: CostModel) -> None:
        self._deal, self._cost_model = deal, cost_model
        self.sentences: list[int] = []
        self.seconds = 0.0

    @property
    def fullness(self) -> float:
        if self._deal.hours is None:
            return len(self.sentences) / self._deal.sentences
        return self.seconds / (3600 * self._deal.hours)

    def take(self, card: _Card) -> None:
        self.sentences.append(card.sentence)
        self.seconds += self._cost_model.seconds(card.length, card.corrections)


def hand_out(
    store: Store, folder: Path, deal: Deal, progress: Progress = no_progress
) -> list[HandOut]:
    if fault := deal.fault():
        raise UserError(fault)
    shares.refuse_hand_out(store)
    round_ = shares.next_round(store, folder, deal.annotators)
    project = encode_project(store, part_of(progress, 0, 0.1))
    if deal.hours:  # The random sentences come on top.
        deal = replace(deal, hours=deal.hours * max(1 - store.settings().random_share, 0.1))
    hands = {name: _Hand(deal, fit_cost_model(timings_of(store, name))) for name in deal.annotators}
    cards = _best_first(store, project, deal, part_of(progress, 0.1, 0.5))
    n_common = _deal(cards, list(hands.values()), deal.overlap, part_of(progress, 0.5, 0.7))
    if not all(hand.sentences for hand in hands.values()):
        raise UserError("Too few sentences are left that are neither finished nor handed out.")
    with file_errors("create", folder):
        folder.mkdir(parents=True, exist_ok=True)
    originals = project.text.first_copies()
    dealt = {name: _with_copies(project, originals, hand.sentences) for name, hand in hands.items()}
    shares.write_hand_outs(store, dealt, round_, part_of(progress, 0.7, 1))
    return [
        HandOut(name, round_.paths[name], len(hand.sentences), n_common, hand.seconds)
        for name, hand in hands.items()
    ]


def _with_copies(
    project: EncodedProject, originals: NDArray[np.int64], sentences: Sequence[int]
) -> list[int]:
    """As ids. Copies cost next to nothing once one is done, so they go with it."""
    is_dealt = np.isin(originals, originals[list(sentences)])
    is_dealt[[*project.confirmed, *project.excluded]] = False
    return [project.sentence_ids[sentence] for sentence in np.flatnonzero(is_dealt).tolist()]


def _deal(
    cards: Iterator[_Card], hands: Sequence[_Hand], overlap: float, progress: Progress
) -> int:
    """Common sentences are spread evenly from best to worst, so an unfinished share has its part.

    Returns how many they are.
    """
    n_common = 0
    while (emptiest := min(hands, key=lambda hand: hand.fullness)).fullness < 1:
        progress(emptiest.fullness)
        if (card := next(cards, None)) is None:
            break
        mean_size = sum(len(hand.sentences) for hand in hands) / len(hands)
        is_common = len(hands) > 1 and n_common < overlap * (mean_size + 1) - 1e-9
        is_common &= all(hand.fullness < 1 for hand in hands)
        n_common += is_common
        for hand in hands if is_common else [emptiest]:
            hand.take(card)
    return n_common


def _best_first(
    store: Store, project: EncodedProject, deal: Deal, progress: Progress
) -> Iterator[_Card]:
    """Each one given that those before it, and the shares that are still out, will be tagged."""
    settings, text = store.settings(), project.text
    pool = project.pool(settings)
    index_of = {sentence_id: n for n, sentence_id in enumerate(project.sentence_ids)}
    elsewhere = shares.shared_out(store, but_for=deal.annotators) | shares.under_way(store)
    taken = [index_of[n] for n in elsewhere | project.disputed_ids if n in index_of]
    queue = project.queue(pool, Strategy(), settings.seed)
    for sentence in taken:
        queue.claim(sentence)
    snapshot = Snapshot(
        pool=pool,
        n_tags=len(project.tagset),
        seed=settings.seed,
        tag_names=project.tagset.names,
        max_words=_MOST_WORDS,
        dictionary=project.dictionary,
        excluded=project.excluded,
    )
    ranking = learn(snapshot, progress=progress).ranking
    queue.install(ranking)
    if not len(ranking.sentences):
        candidates = [lease.sentence for lease in queue.upcoming(_COLD_CANDIDATES)]
        for sentence in _by_new_words(pool, candidates, taken):
            queue.claim(sentence)
            yield _unseen(sentence, int(text.lengths[sentence]))
    prior = CostModel()  # What the ranking went by, having no timings.
    while (lease := queue.lease()) and lease.reason != "duplicate":
        card = _unseen(lease.sentence, int(text.lengths[lease.sentence]))
        if lease.seconds is not None:
            corrections = (lease.seconds - prior.seconds(card.length, 0)) / prior.gamma
            card = card._replace(corrections=corrections)
        yield card


def _unseen(sentence: int, length: int) -> _Card:
    return _Card(sentence, length, _COLD_ERROR_RATE * length)


def _by_new_words(pool: Pool, candidates: Sequence[int], taken: Sequence[int]) -> Iterator[int]:
    """With no model to say what is doubtful: the most common words not yet met, for the time."""
    text, prior = pool.text, CostModel()
    need = np.bincount(text.types) ** _COLD_NEED_POWER
    need[text.types[text.word_indices(taken)]] = 0

    def priority(sentence: int) -> float:
        types = text.types[text.span(sentence)]
        seconds = prior.seconds(len(types), _COLD_ERROR_RATE * len(types))
        return -float(need[np.unique(types)].sum()) / seconds

    heapq.heapify(waiting := [(priority(sentence), sentence) for sentence in candidates])
    while waiting:
        stale, sentence = heapq.heappop(waiting)
        if (fresh := priority(sentence)) > stale:
            heapq.heappush(waiting, (fresh, sentence))
        else:
            need[text.types[text.span(sentence)]] = 0
            yield sentence
