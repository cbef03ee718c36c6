"""What the tagger gains from untagged text, structured tags, calibration and warm starts."""

import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from annotator_app.cli.research.evaluate import evaluate
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_document
from annotator_app.errors import no_progress
from annotator_app.simulation.gold import Gold
from tagger import NO_TAG, TagDictionary, Text, TrainingOptions, train
from tests.support.enumeration import random_corpus


def test_a_word_is_tagged_like_those_that_keep_its_company_in_the_pool():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bdgklmnprst"), 6)) for _ in range(80)]
    frames = [("the", "sleeps"), ("to", "it")]
    pool = [[frames[n % 2][0], word, frames[n % 2][1]] for n, word in enumerate(words)] * 4
    alone, tags = [[word] for word in words], np.arange(80) % 2
    unseen = Text.from_sentences(alone[20:])

    def accuracy(untagged):
        text = Text.from_sentences(alone[:20] + untagged)
        known = np.r_[tags[:20], np.full(text.n_words - 20, NO_TAG)]
        return (train(text, known, 2).decode(unseen).tags == tags[20:]).mean()

    assert accuracy(pool) > 0.95
    assert accuracy([]) < 0.7


def test_a_sentence_is_tagged_the_same_whatever_else_is_in_its_text():
    text, tags = random_corpus(0, n_sentences=200)
    model, sentence = train(text, tags, 3), ["w1", "new", "w3"]
    alone = model.decode(Text.from_sentences([sentence]))
    among = model.decode(Text.from_sentences([["new", "w2"]] * 9 + [sentence]))
    np.testing.assert_allclose(among.confidence[-3:], alone.confidence, rtol=1e-5)


@pytest.mark.parametrize(
    "spell",
    [
        lambda a, b, c: f"n{a}-{b}{c}",
        lambda a, b, c: f"NOUN|Class={a * (1 + int(a) % 3)}|Case={b}|Number={c}",
    ],
    ids=["positional", "delimited"],
)
def test_a_tag_that_was_never_seen_is_put_together_from_its_parts(spell):
    values = list(itertools.product("01234", repeat=3))
    names = [spell(*value) for value in values]
    sentences = [[f"a{a}", f"b{b}", "word", f"c{c}"] for a, b, c in values]
    is_held_out = np.arange(len(values)) % 9 == 4
    tags = np.full((len(values), 4), NO_TAG)
    tags[~is_held_out, 2] = np.flatnonzero(~is_held_out)
    text, options = Text.from_sentences(sentences), TrainingOptions(calibrate=False)

    def found(**given):
        model = train(text, tags.ravel(), len(names), options, **given)
        chances = model.distributions(text, np.full(text.n_words, NO_TAG))[2::4][is_held_out]
        return (chances[:, is_held_out].argmax(axis=1) == np.arange(len(chances))).mean()

    assert found(tag_names=names) > 0.9
    assert found() < 0.3


def test_1500_structured_tags_are_learnt():
    values = list(itertools.product("abcdefghij", "klmnopqrst", "uvwxyz012345678"))
    text = Text.from_sentences([["".join(value)] * 3 for value in values])
    tags, names = np.repeat(np.arange(1500), 3), ["T" + "".join(value) for value in values]
    model = train(text, tags, 1500, TrainingOptions(epochs=6), tag_names=names)
    assert (model.decode(text).tags == tags).mean() > 0.9


def test_tag_names_must_be_as_many_as_the_tags():
    with pytest.raises(ValueError, match="expected 3 tag names, got 1"):
        train(*random_corpus(0), 3, tag_names=["A"])


@pytest.mark.parametrize(("words", "lengths"), [([0, 1], [3]), ([0, 2], [2]), ([0], [2, -1])])
def test_a_text_from_bad_arrays_never_reaches_a_kernel(words, lengths):
    with pytest.raises(ValueError, match="word"):
        Text.from_spellings(["a", "b"], words, lengths)


@pytest.mark.parametrize("corpus", ["ug_udt", "vi_vtb"])
def test_expected_errors_are_close_to_real_ones(shared, corpus):
    path = shared / "corpora" / corpus / "train.conllu"
    document = read_document(path, Layer.UPOS)
    runs = [evaluate(document, document, [Layer.UPOS], 40, seed, no_progress) for seed in range(4)]
    assert np.mean([run.expected_errors / run.errors for run in runs]) == pytest.approx(1, abs=0.15)


def test_threads_change_nothing():
    text, tags = random_corpus(1, n_sentences=3000)
    with ThreadPoolExecutor(3) as threads:
        shared = train(text, tags, 3, executor=threads).decode(text, executor=threads)
    np.testing.assert_array_equal(shared.confidence, train(text, tags, 3).decode(text).confidence)


class Work:
    """Wolof, with so many of its sentences tagged."""

    def __init__(self, folder):
        self.pool, self.held_out = (
            Gold.of_document(read_document(folder / f"{part}.conllu", Layer.UPOS), [Layer.UPOS])
            for part in ("train", "dev")
        )
        self.text, self.gold = self.pool.text, self.pool.encoded(self.pool.tagset)

    def train(self, sentences, previous=None):
        tags, words = np.full(self.text.n_words, NO_TAG), self.text.word_indices(sentences)
        tags[words] = self.gold[words]
        return train(self.text, tags, len(self.pool.tagset), previous=previous)

    def accuracy(self, model, gold=None):
        gold = gold or self.held_out
        return (model.decode(gold.text).tags == gold.encoded(self.pool.tagset)).mean()

    def beliefs(self, model):
        return model.decode(self.held_out.text).confidence


@pytest.fixture
def work(shared):
    return Work(shared / "corpora" / "wo_wtb")


def test_warm_starts_do_not_add_up_or_drift(work):
    model = base = work.train(range(400))
    for size in range(402, 430, 3):
        model = work.train(range(size), model)
    np.testing.assert_array_equal(work.beliefs(model), work.beliefs(work.train(range(429), base)))
    fresh = work.train(range(429))
    assert not np.array_equal(work.beliefs(model), work.beliefs(fresh))
    warm, cold = (work.accuracy(m) for m in (model, fresh))
    assert warm == pytest.approx(cold, abs=0.004)

    latest = work.pool.select(range(400, 429))
    before, after, at_best = (work.accuracy(m, latest) for m in (base, model, fresh))
    assert after - before > 0.8 * (at_best - before) > 0.02


def test_an_undone_sentence_leaves_no_trace(work):
    base = work.train(range(400))
    with_it = work.train(range(403), base)
    undone, never_done = work.train(range(402), with_it), work.train(range(402), base)
    np.testing.assert_array_equal(work.beliefs(undone), work.beliefs(never_done))
    older_undone = work.train(range(1, 403), with_it)
    np.testing.assert_array_equal(
        work.beliefs(older_undone), work.beliefs(work.train(range(1, 403)))
    )


def test_after_much_new_work_training_starts_afresh(work):
    model = work.train(range(500), work.train(range(400)))
    np.testing.assert_array_equal(work.beliefs(model), work.beliefs(work.train(range(500))))


def test_copies_of_sentences_do_not_make_a_model_overconfident(work):
    def surplus(sentences):
        part = work.pool.select(sentences)
        model = train(part.text, part.encoded(work.pool.tagset), len(work.pool.tagset))
        return work.beliefs(model).mean() - work.accuracy(model)

    assert surplus([*range(60)] * 3) < surplus(range(60)) + 0.02


def test_a_pickled_model_tags_alike_and_holds_no_text(work):
    pickled = pickle.dumps(model := work.train(range(400)))
    np.testing.assert_array_equal(work.beliefs(pickle.loads(pickled)), work.beliefs(model))
    assert max(work.pool.words[0], key=len).encode() not in pickled


def test_a_dictionary_favours_its_tags_and_yields_to_examples():
    text = Text.from_sentences([["the", "cat", "ran"]] * 12 + [["zork"], ["Blip"]])
    tags = [0, 1, 2] * 12 + [NO_TAG] * 2
    dictionary = TagDictionary({"zork": [3], "blip": [4], "cat": [3]})
    model = pickle.loads(pickle.dumps(train(text, tags, 5, dictionary=dictionary)))
    other = Text.from_sentences([["the", "cat", "ran", "zork", "Blip"]])
    assert model.decode(other).tags.tolist() == [0, 1, 2, 3, 4]
    assert not {3, 4} & set(train(text, tags, 5).decode(other).tags.tolist())
    assert (model.distributions(other, [0, 1, 2, 3, 4]) > 0).all()


@pytest.mark.parametrize("tag", [-1, 3])
def test_a_dictionary_of_tags_outside_the_tagset_is_refused(tag):
    with pytest.raises(ValueError, match="dictionary"):
        train(*random_corpus(0), 3, dictionary=TagDictionary({"a": [tag]}))
