"""Ranking, costs and pre-tagging in several layers."""

from dataclasses import replace

import numpy as np
import pytest

from selection import (
    BENEFITS,
    CostModel,
    Pool,
    Snapshot,
    Strategy,
    Timing,
    estimate_costs,
    fit_cost_model,
    learn,
    pretag_layers,
)
from tagger import NO_TAG
from tests.support.latin import ANALYSES, SENTENCES, encoded

UPOS, XPOS, FEATS, LEMMA, GLOSS = range(5)
OPEN = ["nauta rosam laudat .", "silva stellam vocat ."]
FAMILIAR, NEW = len(SENTENCES) * 5, len(SENTENCES) * 5 + 1


def snapshot_of(text, tags, layers, **others):
    return Snapshot(pool=Pool(text, tags), n_tags=len(layers[0].values), layers=layers, **others)


@pytest.fixture(scope="module")
def snapshot():
    return snapshot_of(*encoded(SENTENCES * 5, OPEN))


@pytest.fixture(scope="module")
def model(snapshot):
    return learn(snapshot).layered


def analysis(form):
    return tuple(ANALYSES[form].values())


def column(pretagging, word):
    return tuple(row[word] for row in pretagging.values)


def timings(gammas, n=300):
    random = np.random.default_rng(0)
    for length in random.integers(4, 25, n).tolist():
        corrections = tuple(random.binomial(length, random.uniform(0, 0.5, len(gammas))).tolist())
        seconds = 5 + 0.8 * length + np.dot(gammas, corrections)
        yield Timing(length, corrections, seconds * random.lognormal(0, 0.1))


@pytest.mark.parametrize("benefit", [name for name in BENEFITS if name != "const"])
def test_every_benefit_prefers_the_sentence_of_new_words(snapshot, benefit):
    ranking = learn(replace(snapshot, strategy=Strategy(f"{benefit}/const"))).ranking
    assert ranking.sentences.tolist() == [NEW, FAMILIAR]
    assert ranking.benefit[0] > ranking.benefit[1]


def test_benefit_and_cost_add_up_over_the_layers(snapshot, model):
    times = {"one": list(timings([1, 2, 3, 9, 6]))}
    lesson = learn(replace(snapshot, strategy=Strategy("nmlp/ehc"), timings=times))
    sure = model.decode(snapshot.pool.text.select([NEW])).confidence
    at, cost = lesson.ranking.sentences.tolist().index(NEW), lesson.cost_models["one"]
    assert lesson.ranking.benefit[at] == pytest.approx(-np.log(sure.clip(0.05)).sum(), rel=1e-4)
    seconds = cost.alpha + 4 * cost.beta + np.dot(cost.gammas, (1 - sure).sum(axis=1))
    assert lesson.ranking.cost[at] == pytest.approx(seconds, rel=1e-4)


def test_a_sentence_that_lacks_one_layer_is_ranked_and_priced_for_that_alone():
    text, tags, layers = encoded(SENTENCES * 5)
    tags[GLOSS, text.span(0)] = NO_TAG
    lesson = learn(snapshot_of(text, tags, layers))
    doubt = 1 - lesson.layered.decode(text, tags).confidence[GLOSS, text.span(0)]
    assert lesson.ranking.sentences.tolist() == [0]
    assert lesson.ranking.cost[0] == pytest.approx(CostModel().seconds(4, doubt.sum()), rel=1e-4)


def test_each_layer_has_a_gamma_of_its_own():
    true = [1.5, 3, 10]
    estimate = estimate_costs(times := list(timings(true)))
    assert estimate.model == fit_cost_model(times)
    assert estimate.model.gammas == pytest.approx(true, rel=0.12)
    assert np.all(np.less(estimate.low.gammas, true) & np.less(true, estimate.high.gammas))
    with pytest.raises(ValueError, match="same layers"):
        fit_cost_model([*times, Timing(5, 1, 20)])


def test_doubt_is_marked_by_value(snapshot, model):
    found = pretag_layers(snapshot, NEW, model)
    assert (found.values[LEMMA][1], found.values[GLOSS][1]) == ("stella", None)
    assert found.doubtful[GLOSS, 1]
    assert not found.doubtful[:, 3].any()


def test_features_that_the_model_has_not_met_put_the_words_tags_in_doubt(snapshot, model):
    known = [[None] * 4 for _ in range(5)]
    known[FEATS][3] = "Case=Gen"
    found = pretag_layers(snapshot, FAMILIAR, model, known=known)
    assert found.values[FEATS][3] == "Case=Gen"
    assert found.doubtful[[UPOS, XPOS, LEMMA], 3].tolist() == [True, True, False]


def test_a_new_positional_tag_gets_its_features_by_analogy(snapshot, model):
    known = [[None] * 4 for _ in range(5)]
    known[XPOS][0] = "n-p---ma-"
    found = pretag_layers(snapshot, FAMILIAR, model, known=known)
    assert column(found, 0)[:3] == ("NOUN", "n-p---ma-", "Case=Acc|Gender=Masc|Number=Plur")
    assert found.alternatives[0][0][0] == column(found, 0)
    assert found.doubtful[FEATS, 0]


def test_what_is_listed_is_among_the_alternatives_however_unlikely(snapshot, model):
    odd, partial = analysis("amat"), (None, None, None, "odd", None)
    listed = [[], [odd, partial], [], []]
    offers = pretag_layers(snapshot, FAMILIAR, model, listed=listed).alternatives[1]
    assert (offers[0][0], len(offers)) == (analysis("rosam"), 9)
    assert odd in dict(offers)
    assert [each[LEMMA] for each, _ in offers].count("odd") == 1


def test_what_is_listed_fills_in_before_there_is_a_model(snapshot):
    known = [[None] * 4 for _ in range(5)]
    known[UPOS][1] = "VERB"
    listed = [[analysis("rosam"), analysis("amat")]] * 2 + [[], []]
    found = pretag_layers(snapshot, NEW, None, known=known, listed=listed)
    assert [column(found, n) for n in range(3)] == [*listed[0], (None,) * 5]
    assert found.doubtful[:, 1].tolist() == [False, True, True, True, True]


def test_a_suggestion_is_shown_and_disputed_and_the_other_layers_fit_it(snapshot, model):
    suggestions = [[None] * 4 for _ in range(5)]
    suggestions[UPOS][:2] = "NOUN", "VERB"
    found = pretag_layers(snapshot, FAMILIAR, model, suggestions=suggestions)
    assert found.doubtful[UPOS, :2].tolist() == [False, True]
    assert (found.values[UPOS][1], found.values[XPOS][1][0]) == ("VERB", "v")
    assert found.alternatives[1][0][0] == analysis("rosam")
