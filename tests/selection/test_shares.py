"""Dividing a pool, with no project."""

import pytest

from selection import CostModel, Pool, Queue, Snapshot, Strategy, divide_pool
from tagger import Text

POOL = Pool(Text.from_sentences([[f"{n}{letter}" for letter in "abcde"] for n in range(60)]))


def divide(cost_models, **options):
    snapshot = Snapshot(pool=POOL, n_tags=2)
    return divide_pool(snapshot, Queue(POOL, Strategy()), cost_models, **options)


def test_shares_meet_only_in_the_overlap_and_leave_what_is_taken():
    one, other = divide([CostModel()] * 2, sentences=10, overlap=0.2, taken=range(30))
    assert len(one.sentences) == len(other.sentences) == 10
    assert len({*one.sentences} & {*other.sentences}) == one.n_common == other.n_common == 2
    assert min(one.sentences + other.sentences) >= 30


def test_a_share_of_time_goes_by_the_annotators_own_pace():
    paces = [CostModel(alpha=alpha, beta=0, gamma=0) for alpha in (10, 25)]
    quick, slow = divide(paces, sentences=1, seconds=100)
    assert (len(quick.sentences), len(slow.sentences)) == (10, 4)
    assert quick.seconds == slow.seconds == pytest.approx(100)
