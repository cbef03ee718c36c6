"""Each estimator against enumeration, scipy, or an example worked by hand."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import entropy

from selection import BENEFITS, Pool, Snapshot, Strategy, _candidates, learn
from tagger import NO_TAG, Text
from tests.support.enumeration import enumerate_paths, random_corpus
from tests.support.fakes import candidates_of

N_TAGGED = 40
PUBLISHED = ["const", "ate", "mce", "nse", "lc", "nmlp", "tve", "qbce", "qbcomm", "qbckl"]


@pytest.fixture(scope="module")
def snapshot():
    text, tags = random_corpus(7, n_sentences=N_TAGGED + 25, longest=4)
    tags[text.offsets[N_TAGGED] :] = NO_TAG
    return Snapshot(pool=Pool(text, tags), n_tags=3)


@pytest.fixture(scope="module")
def candidates(snapshot):
    return candidates_of(snapshot)


def scores(name, candidates):
    return Strategy(f"{name}/const").estimators()[0].score(candidates)


def each_sentence(candidates):
    """Its text, every path, and the chance of each."""
    for s in range(len(candidates.text)):
        sentence = candidates.text.select([s])
        yield sentence, *enumerate_paths(candidates.model, sentence)


def test_lc_and_nmlp_come_from_the_most_probable_path(candidates):
    best = np.array([chances.max() for _, _, chances in each_sentence(candidates)])
    np.testing.assert_allclose(scores("lc", candidates), 1 - best, atol=1e-4)
    np.testing.assert_allclose(scores("nmlp", candidates), -np.log(best), atol=1e-4)


def test_ate_sums_the_entropy_of_each_tag_given_the_best_path_before_it(candidates):
    expected = []
    for sentence, paths, chances in each_sentence(candidates):
        best, total = paths[chances.argmax()], 0
        for word in range(sentence.n_words):
            agreeing = (paths[:, :word] == best[:word]).all(axis=1)
            total += entropy(np.bincount(paths[agreeing, word], chances[agreeing]))
        expected.append(total)
    np.testing.assert_allclose(scores("ate", candidates), expected, atol=1e-3)


def test_mce_tends_to_the_entropy_of_all_paths(candidates):
    exact = [entropy(chances) for _, _, chances in each_sentence(candidates)]
    np.testing.assert_allclose(scores("mce:samples=10000", candidates), exact, atol=0.05)
    # That tolerance is fine enough to tell the entropy of paths from its approximation.
    assert np.abs(scores("ate", candidates) - exact).max() > 2 * 0.05


@pytest.mark.parametrize("n", [5, 100])
def test_nse_is_the_entropy_of_the_n_best_renormalised(candidates, n):
    expected = [entropy(np.sort(chances)[-n:]) for _, _, chances in each_sentence(candidates)]
    np.testing.assert_allclose(scores(f"nse:n={n}", candidates), expected, atol=1e-3)


def member(beliefs):
    """A tagger that holds these beliefs about the two words of the example."""
    beliefs = np.array(beliefs, np.float32)
    return SimpleNamespace(
        decode=lambda text, fixed: SimpleNamespace(tags=beliefs.argmax(axis=1)),
        distributions=lambda text, path: beliefs,
    )


def test_the_committee_measures_on_a_worked_example(monkeypatch):
    # All agree on the first word, though unsure of it. The second gets votes of 3, 1 and 1.
    second = [[0.8, 0.1, 0.1]] * 3 + [[0.2, 0.7, 0.1], [0.1, 0.2, 0.7]]
    members = [member([[0.4, 0.3, 0.3], beliefs]) for beliefs in second]
    monkeypatch.setattr(_candidates.Candidates, "committee", lambda _, size: members[:size])
    pool = Pool(Text.from_sentences([["a"], ["b", "c"]]), [0, NO_TAG, NO_TAG])
    example = candidates_of(Snapshot(pool=pool, n_tags=3))
    assert scores("tve", example) == pytest.approx([-0.6 * np.log(0.6) - 0.4 * np.log(0.2)])
    assert scores("qbcomm:committee=5", example) == pytest.approx([0.4])
    to_mean = np.mean([entropy(beliefs, [0.54, 0.24, 0.22]) for beliefs in second])
    assert scores("qbckl:committee=5", example) == pytest.approx([to_mean], abs=1e-6)
    for first_three in ("qbce", "qbcomm", "qbckl"):
        assert scores(first_three, example) == pytest.approx([0], abs=1e-6)


def test_tve_counts_the_votes_of_the_real_committee(candidates):
    votes = [member.decode(candidates.text).tags for member in candidates.committee(5)]
    by_word = [entropy(list(Counter(word).values())) for word in zip(*votes, strict=True)]
    assert max(by_word) > 0
    np.testing.assert_allclose(scores("tve", candidates), candidates.text.sum_by_sentence(by_word))


def test_members_learn_from_bootstrap_samples_at_the_same_time(monkeypatch):
    text = Text.from_sentences([f"w{n}"] for n in range(201))
    samples, all_started, train = [], threading.Barrier(3), _candidates.train_layers

    def spy(sample, *arguments, **options):
        samples.append(sample.types.tolist())
        all_started.wait(timeout=60)
        return train(sample, *arguments, **options)

    monkeypatch.setattr(_candidates, "train_layers", spy)
    pool = Pool(text, [0] * 200 + [NO_TAG])
    with ThreadPoolExecutor(3) as threads:
        learn(Snapshot(pool=pool, n_tags=2, strategy=Strategy("qbce/n")), executor=threads)
    assert len({tuple(sample) for sample in samples}) == 3
    for sample in samples:
        assert len(sample) == 200
        assert 200 not in sample
        assert len(set(sample)) / 200 == pytest.approx(1 - 1 / np.e, abs=0.07)


@pytest.mark.parametrize(
    ("name", "other"), [("qbue", "ate"), ("qbuomm", "lc"), ("qbce", "tve:committee=3")]
)
def test_two_names_for_one_formula_give_the_same_scores(candidates, name, other):
    np.testing.assert_array_equal(scores(name, candidates), scores(other, candidates))


@pytest.mark.parametrize("name", sorted(set(PUBLISHED) - {"const"}))
def test_words_that_a_person_has_tagged_teach_nothing(snapshot, name):
    text = snapshot.pool.text
    sentence = N_TAGGED + int(text.lengths[N_TAGGED:].argmax())
    all_but_last = np.array([0, 1, 2, NO_TAG])
    candidates = candidates_of(replace(snapshot, changes={sentence: all_but_last}))
    assert 0 <= scores(name, candidates)[sentence - N_TAGGED] <= np.log(3) + 0.3


@pytest.mark.parametrize("name", sorted(set(PUBLISHED) - {"mce"}))
def test_scoring_in_parts_changes_nothing(candidates, name, monkeypatch):
    whole = scores(name, candidates)
    monkeypatch.setattr(_candidates, "_NUMBERS_IN_A_PART", 20)
    np.testing.assert_allclose(scores(name, candidates), whole, atol=1e-6)


def test_threads_change_nothing(snapshot, monkeypatch):
    monkeypatch.setattr(_candidates, "_NUMBERS_IN_A_PART", 100)
    snapshot = replace(snapshot, rivals=[Strategy(f"{name}/ehc") for name in PUBLISHED])
    with ThreadPoolExecutor(4) as threads:
        together, alone = learn(snapshot, executor=threads), learn(snapshot)
    for rival in snapshot.rivals:
        np.testing.assert_array_equal(together.rivals[rival].benefit, alone.rivals[rival].benefit)


def test_a_slow_estimator_can_be_cancelled_after_training(snapshot):
    ends = []

    def progress(share):
        ends.extend([share] * (share == 1))
        if len(ends) > 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        learn(replace(snapshot, strategy=Strategy("mce/ehc")), progress=progress)


def test_every_benefit_combines_with_every_cost(snapshot, candidates):
    lengths = candidates.text.lengths
    corrections = candidates.text.sum_by_sentence(1 - candidates.decoding.confidence)
    costs = {
        "const": np.ones(len(lengths)),
        "n": lengths,
        "ehc": 12.57 + 3.80 * lengths + 5.39 * corrections,
        "ehc-fixed:alpha=50,beta=2,gamma=7": 50 + 2 * lengths + 7 * corrections,
        "true": 1.0 + candidates.sentences,
    }
    rivals = {(b, c): Strategy(f"{b}/{c}") for b in BENEFITS for c in costs}
    lesson = learn(replace(snapshot, rivals=rivals.values(), true_cost=lambda s, _: 1.0 + s))
    for (benefit, cost), strategy in rivals.items():
        ranking = lesson.rivals[strategy]
        places = ranking.sentences - N_TAGGED
        np.testing.assert_allclose(ranking.benefit, scores(benefit, candidates)[places])
        np.testing.assert_allclose(ranking.cost, costs[cost][places], rtol=1e-6)
        np.testing.assert_allclose(ranking.seconds, costs["ehc"][places], rtol=1e-6)
        assert (np.diff(ranking.benefit / ranking.cost) <= 0).all()


def test_the_true_cost_is_refused_outside_a_simulation(snapshot):
    assert not any(Strategy(name).needs_simulation for name in Strategy.names())
    with pytest.raises(ValueError, match="only in a simulation"):
        learn(replace(snapshot, strategy=Strategy("nmlp/true")))


def test_ties_are_broken_by_the_seed_and_not_by_corpus_order(snapshot):
    tied = replace(snapshot, strategy=Strategy("const/const"))
    first, again, other = (learn(replace(tied, seed=s)).ranking.sentences for s in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist() != sorted(other)


def test_a_candidate_set_is_drawn_afresh_as_work_goes_on(snapshot):
    limited = replace(snapshot, max_candidates=10)
    first = learn(limited).ranking.sentences
    outsider = min(set(range(N_TAGGED, len(snapshot.pool))) - set(first))
    done = {outsider: np.zeros(snapshot.pool.text.lengths[outsider], np.int32)}
    second = learn(replace(limited, changes=done)).ranking.sentences
    assert len(set(first)) == len(set(second)) == 10
    assert min(*first, *second) >= N_TAGGED
    assert set(first) != set(second)
