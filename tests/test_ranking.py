import doctest

import numpy as np
import pytest

import selection
from selection import Pool, Queue, Ranking, Snapshot, Strategy, Timing, learn, pretag
from tagger import NO_TAG, Text
from tests.samples import GOLD, UNTAGGED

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


def test_an_unknown_strategy_is_refused_with_the_choices():
    assert Strategy("default") == Strategy("coverage/ehc")
    with pytest.raises(ValueError, match="coverage/ehc, random, corpus-order"):
        Strategy("best")


def make_queue(sentences, strategy="corpus-order", seed=0):
    return Queue(Pool(Text.from_sentences(s.split() for s in sentences)), Strategy(strategy), seed)


def ranking_of(*sentences):
    return Ranking(
        np.array(sentences), np.arange(len(sentences), 0, -1.0), np.full(len(sentences), 2)
    )


def drain(queue):
    served = []
    while lease := queue.lease():
        served.append(lease.sentence)
        queue.finish(lease.sentence)
        queue.release(lease.sentence)
    return served


def test_a_stale_ranking_never_serves_a_finished_sentence_and_may_be_partial():
    queue = make_queue("abcde")
    queue.finish(3)
    queue.install(ranking_of(3, 4, 1))
    lease = queue.lease()
    assert (lease.sentence, lease.reason, lease.benefit, lease.roi) == (4, "ranked", 2, 1)
    assert drain(queue) == [1, 0, 2]


def test_duplicates_of_a_finished_sentence_come_last():
    queue = make_queue(["a", "a", "b", "a", "c"])
    queue.install(ranking_of(0, 1, 3, 2, 4))
    assert drain(queue) == [0, 2, 4, 1, 3]


def test_two_annotators_get_neither_one_sentence_nor_its_duplicate():
    queue = make_queue(["a", "a", "b"])
    assert [queue.lease().sentence for _ in range(3)] == [0, 2, 1]
    assert queue.lease() is None
    queue.release(2)
    assert queue.lease().sentence == 2


def test_skipped_sentences_return_after_the_fresh_ones_and_before_duplicates():
    queue = make_queue(["a", "b", "c", "c", "d"])
    queue.skip(1)
    queue.skip(0)
    assert drain(queue) == [2, 4, 1, 0, 3]


def test_skipping_always_moves_on_if_there_is_anything_else():
    queue = make_queue(["a", "b", "b"])
    queue.finish(1)
    served = []
    for _ in range(4):
        served.append(sentence := queue.lease().sentence)
        queue.skip(sentence)
        queue.release(sentence)
    assert served == [0, 2, 0, 2]


def test_before_any_ranking_the_order_is_seeded_and_starts_modestly():
    sentences = [" ".join([f"w{length}"] * length) for length in range(1, 41)]
    first, again, other = (drain(make_queue(sentences, "default", seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert sorted(first[:11]) == list(range(4, 15))
    assert sorted(drain(make_queue(sentences, "random"))[:11]) != list(range(4, 15))


def test_the_example_in_the_docstring():
    results = doctest.testmod(selection)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize(
    ("sentences", "first_copies"),
    [
        (["ab", "ba", "", "ab", "c", "", "ba"], [0, 1, 2, 0, 4, 2, 1]),
        (["a", "b"], [0, 1]),
        ([], []),
    ],
)
def test_copies_have_the_same_words_in_the_same_order(sentences, first_copies):
    assert Pool(Text.from_sentences(map(list, sentences))).first_copies.tolist() == first_copies
