"""Training and decoding in several layers."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from annotator_app.cli.research.evaluate import evaluate
from annotator_app.corpus.layers import Layer as Name
from annotator_app.corpus.reading import read_documents
from annotator_app.errors import CancelledError, no_progress
from annotator_app.simulation.gold import Gold
from tagger import NO_TAG, Layer, LayerKind, TagDictionary, Text, train, train_layers
from tests.support.latin import ANALYSES, FOUR, SENTENCES, encoded, right

UPOS, XPOS, FEATS, LEMMA, GLOSS = range(5)


@pytest.fixture(scope="module")
def model():
    return train_layers(*encoded(SENTENCES * 3))


def analysed(model, sentence, known=None):
    return model.decode(Text.from_sentences([sentence.split()]), known).values


def lemmatiser(pairs):
    forms, lemmas = zip(*map(str.split, pairs), strict=True)
    layer = Layer("lemma", LayerKind.LEMMA, sorted(set(lemmas)))
    text = Text.from_sentences([form] for form in forms)
    return train_layers(text, [[layer.index[lemma] for lemma in lemmas]], [layer])


@pytest.mark.parametrize(
    "layers",
    [*itertools.combinations(Name, 1), *itertools.combinations(Name, 2), tuple(Name)[::-1]],
    ids="-".join,
)
def test_any_layers_in_any_order_give_back_what_they_were_taught(layers):
    model, sentence = train_layers(*encoded(SENTENCES * 3, layers=layers)), "nauta rosam laudat ."
    assert analysed(model, sentence) == list(right(sentence, layers).values())


def test_one_layer_of_tags_is_the_plain_model():
    text, tags, layers = encoded(SENTENCES * 2, ["rosa amat ."], [Name.UPOS])
    plain = train(text, tags[0], len(layers[0].values), tag_names=layers[0].values)
    found = train_layers(text, tags, layers).decode(text)
    np.testing.assert_array_equal(found.confidence[0], plain.decode(text).confidence)


def test_a_new_form_gets_a_new_lemma_and_no_gloss(model):
    values = analysed(model, "puella silvam amat .")
    assert [row[1] for row in values] == [
        *("NOUN", "n-s---fa-", "Case=Acc|Gender=Fem|Number=Sing", "silva", None)
    ]


def test_a_new_form_of_a_known_lemma_takes_its_gloss(model):
    assert [row[0] for row in analysed(model, "nautas amat .")[LEMMA:]] == ["nauta", "sailor"]


@pytest.mark.parametrize(
    ("pairs", "form", "lemma"),
    [
        (["gemacht machen", "gesagt sagen", "gelacht lachen"], "gefragt", "fragen"),
        (["rōsam rosa", "vītam vita", "fāmam fama"], "lūnam", "luna"),
        (["הַבַּיִת בית", "הַסֵּפֶר ספר", "הַמֶּלֶךְ מלך"], "הַדֶּרֶךְ", "דרך"),
        (["cafés café", "thés thé", "prés pré"], "ble\u0301s", "blé"),
        (["𐌰𐌱𐌲𐍃 𐌰𐌱𐌲", "𐌳𐌴𐌲𐍃 𐌳𐌴𐌲"], "𐌵𐌶𐌲𐍃", "𐌵𐌶𐌲"),
        (["a a", "b b"], "x" * 500, "x" * 500),
    ],
    ids=["both ends", "macrons", "vowel points", "accents kept", "Gothic", "long"],
)
def test_lemmas_are_learnt_as_edits(pairs, form, lemma):
    assert analysed(lemmatiser(pairs), form) == [[lemma]]


def test_the_lemma_that_a_form_has_had_most_comes_first():
    model = lemmatiser(["lu bu"] * 9 + ["lu lu", "ku ku", "fu fu", "nu nu"])
    assert analysed(model, "lu") == [["bu"]]


def test_a_known_tag_changes_the_words_other_layers(model):
    known = [[None] * 3 for _ in Name]
    known[XPOS][1] = "v3spia---"
    values = analysed(model, "puella rosam .", known)
    assert (values[UPOS][1], values[FEATS][1]) == ("VERB", ANALYSES["amat"][Name.FEATS])


def test_alternatives_are_whole_analyses_that_keep_what_is_known(model):
    text, known = Text.from_sentences([["rosam", "rosam"]]), [[None, None] for _ in Name]
    known[UPOS][1] = "VERB"
    free, bound = model.decode(text, known, n_alternatives=4).alternatives
    assert free[0][0] == tuple(ANALYSES["rosam"].values())
    assert len({analysis for analysis, _ in free}) == 4
    assert [chance for _, chance in free] == sorted((chance for _, chance in free), reverse=True)
    assert {analysis[UPOS] for analysis, _ in bound} == {"VERB"}


def test_a_value_newer_than_the_model_is_passed_over(model):
    known = [["NEW"], [None], ["Case=New"], ["novum"], [None]]
    assert analysed(model, "rosam", known) == analysed(model, "rosam")


def test_a_layer_that_is_hardly_begun_does_not_spoil_the_others():
    text, tags, layers = encoded(SENTENCES * 3)
    tags[UPOS, 1:] = tags[GLOSS] = NO_TAG
    values = analysed(train_layers(text, tags, layers), sentence := "nauta rosam laudat .")
    assert values[XPOS:GLOSS] == list(right(sentence).values())[XPOS:]
    assert values[GLOSS] == [None] * 4


def test_a_dictionary_gives_an_irregular_lemma():
    text, tags, layers = encoded(SENTENCES * 2)
    values = (*layers[LEMMA].values, "fero")
    listed = TagDictionary({"tulit": [len(values) - 1]})
    layers[LEMMA] = replace(layers[LEMMA], values=values, dictionary=listed)
    assert analysed(train_layers(text, tags, layers), "Tulit")[LEMMA] == ["fero"]


def test_threads_and_empty_sentences_change_nothing():
    text, tags, layers = encoded(SENTENCES * 3, ["", "silvam amat ."] * 4000)
    with ThreadPoolExecutor(3) as threads:
        shared = train_layers(text, tags, layers, executor=threads).decode(text, executor=threads)
    model = train_layers(text, tags, layers)
    np.testing.assert_array_equal(shared.confidence, model.decode(text).confidence)
    assert model.decode(Text.from_sentences([])).values == [[]] * 5


def test_training_can_be_cancelled():
    def cancel(share):
        raise CancelledError

    with pytest.raises(CancelledError):
        train_layers(*encoded(SENTENCES), progress=cancel)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tags: tags[1:], "expected 5 layers"),
        (lambda tags: tags + 50, "must be below"),
        (lambda tags: tags * 0 - 1, "at least one tagged word"),
        (lambda tags: tags / 2, "integers"),
    ],
)
def test_bad_tags_are_refused(change, message):
    text, tags, layers = encoded(SENTENCES)
    with pytest.raises(ValueError, match=message):
        train_layers(text, change(tags), layers)


@pytest.mark.parametrize("place", [XPOS, LEMMA, GLOSS])
def test_one_layer_has_the_paths_of_its_own_distributions(model, place):
    layer, text = model.layer(place), Text.from_sentences([["silvam", "portas"]])
    first, second = chances = layer.distributions(text, layer.decode(text).tags)
    np.testing.assert_allclose(chances.sum(axis=1), 1, atol=1e-5)
    assert layer.decode(text).tags.tolist() == model.decode(text).layer(place).tags.tolist()
    best = np.sort(np.outer(first, second).ravel())[::-1][:5]
    found = [np.exp(path.log_probability[0]) for path in layer.n_best(text, 5)]
    np.testing.assert_allclose(found, best, atol=1e-5)
    drawn = [path.tags[0] for path in layer.sample(text, 2000)]
    np.testing.assert_allclose(np.bincount(drawn, minlength=len(first)) / 2000, first, atol=0.04)


def test_each_layer_expects_about_the_errors_that_it_makes(shared):
    folder = shared / "corpora" / "wo_wtb"
    training, held_out = read_documents([folder / "train.conllu", folder / "dev.conllu"])
    found = evaluate(training, held_out, FOUR, 200, 0, no_progress)
    for score in found.layers.values():
        assert score.expected_errors / score.errors == pytest.approx(1, abs=0.15)
    assert found.all_layers_accuracy > 0.78


def test_a_warm_start_learns_the_new_sentences_and_leaves_no_trace_of_an_undone_one(shared):
    (document,) = read_documents([shared / "corpora" / "la_perseus" / "train.conllu"])
    gold = Gold.of_document(document, FOUR)
    layers, every = gold.known_of(range(len(gold)))

    def trained(n_sentences, previous=None):
        tags = every.copy()
        tags[:, gold.text.offsets[n_sentences] :] = NO_TAG
        return train_layers(gold.text, tags, layers, previous=previous)

    base, latest, held_out = (
        trained(400),
        gold.select(range(400, 420)),
        gold.select(range(500, 800)),
    )
    warm, fresh = trained(420, base), trained(420)
    assert warm._origin is base._origin
    assert latest.accuracy_of(base) < 0.75 < 0.9 < latest.accuracy_of(warm)
    assert held_out.accuracy_of(warm) == pytest.approx(held_out.accuracy_of(fresh), abs=0.015)
    undone, never_done = (trained(410, m).decode(held_out.text) for m in (warm, base))
    np.testing.assert_array_equal(undone.confidence, never_done.confidence)
    assert trained(399, base)._origin is not base._origin


def test_a_warm_start_takes_in_features_that_are_new_as_a_whole():
    text, tags, layers = encoded([*SENTENCES * 10, "rosa"])
    earlier = np.where(np.arange(text.n_words) < text.n_words - 1, tags, NO_TAG)
    base, feats = train_layers(text, earlier, layers), "Case=Nom|Number=Plur|Person=3"
    layers[FEATS] = replace(layers[FEATS], values=(*layers[FEATS].values, feats))
    tags[FEATS, -1] = len(layers[FEATS].values) - 1
    warm = train_layers(text, tags, layers, previous=base)
    assert warm._origin is base._origin
    assert analysed(warm, "rosa")[FEATS] == [feats]
