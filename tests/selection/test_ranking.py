"""From a snapshot to a ranking, and to the tags that a sentence is shown with."""

import doctest

import numpy as np
import pytest

import selection
from selection import Pool, Snapshot, Strategy, Timing, learn, pretag
from tagger import NO_TAG, Text
from tests.support.samples import GOLD, UNTAGGED

NAMES = sorted(set(GOLD.values()))
NEW = ["the ferry left early .", "odd words abound", "we lit a cold lamp by the old wall .", "hm"]


def make_pool(known, new, suggestions=None):
    text = Text.from_sentences(sentence.split() for sentence in [*known, *new])
    tags = [NAMES.index(GOLD[word]) for sentence in known for word in sentence.split()]
    padding = [NO_TAG] * (text.n_words - len(tags))
    return Pool(text, tags + padding, suggestions and [suggestions] * text.n_words)


def snapshot_of(pool, **fields):
    return Snapshot(pool=pool, n_tags=len(NAMES), **fields)


def test_sentences_are_ranked_by_nmlp_over_expected_seconds():
    pool = make_pool(UNTAGGED * 4, NEW)
    lesson = learn(snapshot_of(pool, strategy=Strategy("nmlp/ehc")))
    ranking = lesson.ranking
    assert sorted(ranking.sentences) == [24, 25, 26, 27]
    for sentence, benefit, cost in zip(
        ranking.sentences, ranking.benefit, ranking.cost, strict=True
    ):
        chances = lesson.model.decode(pool.text.select([sentence])).confidence.astype(float)
        assert benefit == pytest.approx(-np.log(chances.prod()), rel=1e-4)
        assert cost == pytest.approx(12.57 + 3.80 * len(chances) + 5.39 * (1 - chances).sum())
    assert (np.diff(ranking.benefit / ranking.cost) < 0).all()
    assert (ranking.sentences[0], ranking.sentences[-1]) == (25, 24)


def test_suggestions_bear_on_cost_and_are_not_trained_on():
    plain, suggested = (learn(snapshot_of(make_pool(UNTAGGED * 4, NEW[:1], s))) for s in (None, 1))
    np.testing.assert_array_equal(plain.ranking.benefit, suggested.ranking.benefit)
    five_words_all_wrong = 12.57 + 5 * (3.80 + 5.39)
    assert suggested.ranking.cost[0] == pytest.approx(five_words_all_wrong, rel=0.01)
    assert plain.ranking.cost[0] < 12.57 + 5 * 3.80 + 3


def test_the_ranking_uses_the_learnt_costs():
    pool = make_pool(UNTAGGED * 4, NEW)
    flat = {"a": [Timing(1 + n * 7 % 30, n % 3, 60) for n in range(100)]}
    assert learn(snapshot_of(pool, timings=flat)).ranking.cost == pytest.approx([60] * 4, rel=0.1)


def test_changes_replace_the_tags_of_the_pool():
    pool = make_pool(UNTAGGED[:1], ["hm"])
    changes = {0: np.full(5, NO_TAG), 1: np.array([2])}
    assert learn(snapshot_of(pool, changes=changes)).ranking.sentences.tolist() == [0]
    assert learn(snapshot_of(pool, changes={0: changes[0]})).model is None


def test_modest_sentences_come_first_until_the_model_knows_a_little():
    new = [" ".join(f"x{n}y" for n in range(60)), "one two three four five six"]
    pools = (make_pool(known, new) for known in (UNTAGGED, UNTAGGED * 4))
    cold, warm = (learn(snapshot_of(pool, strategy=Strategy("nmlp/const"))) for pool in pools)
    assert cold.ranking.sentences.tolist() == [7, 6]
    assert warm.ranking.sentences.tolist() == [24, 25]


def test_with_no_model_words_are_looked_up():
    pretagging = pretag(snapshot_of(make_pool(UNTAGGED, ["the odd gull"])), 6, None)
    assert pretagging.tags.tolist() == [NAMES.index("DET"), NO_TAG, NAMES.index("NOUN")]
    assert pretagging.doubtful.tolist() == [False, True, True]


def test_a_suggestion_is_doubted_only_where_the_model_has_a_better_idea():
    snapshot = snapshot_of(make_pool(UNTAGGED * 4, ["the ferry"], NAMES.index("NOUN")))
    pretagging = pretag(snapshot, 24, learn(snapshot).model)
    assert pretagging.tags.tolist() == [NAMES.index("NOUN")] * 2
    assert pretagging.doubtful.tolist() == [True, False]


def test_the_example_in_the_docstring():
    results = doctest.testmod(selection)
    assert results.attempted
    assert not results.failed
