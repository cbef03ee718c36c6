"""Saving and loading in the library.

The files in models/ were trained on the opening of the demo story, whose tags are model-labelled.
"""

import hashlib
import io
import itertools
import json
import pickle
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest

from tagger import Model, TagDictionary, Text, TrainingOptions, train
from tagger._archive import VERSION
from tagger._attributes import describe
from tagger._hashing import slot_of, table_of
from tests.support.enumeration import random_corpus
from tests.support.paths import MODELS
from tests.support.samples import read_jsonl

RELEASED = (MODELS / "version-1.roimodel").read_bytes()
HEADER = "roi-model.json"
TEXT = Text.from_sentences([["I", "came", "to", "the", "sheep"], ["w1", "w2", "abc", "Café"]])


def saved(model, **options):
    model.save(stream := io.BytesIO(), **options)
    return stream.getvalue()


def loaded(data):
    return Model.load(io.BytesIO(data))


def beliefs(model, text=TEXT):
    return model.distributions(text, model.decode(text).tags)


def altered(changes, method=zipfile.ZIP_STORED):
    """The released file with sound checksums. Each change is a function of a member's bytes."""
    source, data = zipfile.ZipFile(io.BytesIO(RELEASED)), io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name in source.namelist():
            if (content := changes.get(name, bytes)(source.read(name))) is not None:
                archive.writestr(name, content)
    return data.getvalue()


def header(**fields):
    return {HEADER: lambda text: json.dumps(json.loads(text) | fields)}


def first(kind, *numbers):
    start = np.array(numbers, kind).tobytes()
    return lambda data: start + data[len(start) :]


@pytest.mark.parametrize("kind", ["", "-parts"])
def test_a_file_of_version_1_tags_as_it_did(kind):
    path = MODELS / f"version-1{kind}.roimodel"
    model, expected = loaded(path.read_bytes()), read_jsonl(path.with_suffix(".jsonl"))
    decoding = model.decode(Text.from_sentences(row["words"] for row in expected))
    tags, confidence = ([x for row in expected for x in row[key]] for key in ("tags", "confidence"))
    assert [model.tag_names[tag] for tag in decoding.tags] == tags
    np.testing.assert_allclose(decoding.confidence, confidence, atol=5e-4)


def test_every_version_has_a_sample():
    assert all((MODELS / f"version-{n + 1}.roimodel").exists() for n in range(VERSION))


def test_words_unlike_the_demos_have_the_keys_of_version_1():
    keys = describe(["Straße", "1,5", "re-do", "שָׁלוֹם", "雨", "ǅ", "𐌰", "a" * 20, ""])
    assert hashlib.sha256(keys.astype("<u8").tobytes()).hexdigest()[:16] == "2f949d61b3d03b4e"


@pytest.mark.parametrize("n_tags", [1, 3, 8, 17])
def test_a_loaded_model_has_the_very_same_probabilities(n_tags):
    text, tags = random_corpus(0, n_tags=n_tags)
    model = train(text, tags, n_tags, dictionary=TagDictionary({"café": np.array([n_tags - 1])}))
    again = loaded(saved(model))
    for words in (text, TEXT):
        np.testing.assert_array_equal(beliefs(again, words), beliefs(model, words))
    assert saved(again) == saved(model)


def test_so_has_one_with_sparse_rows_and_parts_and_no_word_that_occurs_twice():
    names = ["".join(parts) for parts in itertools.product("abcdefg", repeat=3)]
    text = Text.from_sentences([name, name[::-1] + "s"] for name in names)
    tags = np.repeat(np.arange(len(names)), 2)
    model = train(
        text, tags, len(names), TrainingOptions(epochs=2, calibrate=False), tag_names=names
    )
    np.testing.assert_array_equal(beliefs(loaded(saved(model)), text), beliefs(model, text))


def test_names_and_metadata_are_kept():
    model = train(*random_corpus(0), 3, tag_names=["A", "β", "C"])
    again = loaded(saved(loaded(saved(model, metadata={"language": "ўзбек"}))))
    again = pickle.loads(pickle.dumps(again))
    assert (again.tag_names, again.metadata) == (("A", "β", "C"), {"language": "ўзбек"})
    with pytest.raises(TypeError, match="strings"):
        saved(model, metadata={"year": 2008})


def test_only_the_dictionary_is_in_plain_text():
    archive = zipfile.ZipFile(io.BytesIO(RELEASED))
    everything = b"".join(map(archive.read, archive.namelist()))
    assert b"sheep" in everything
    assert b"island" not in everything


def test_a_model_that_packs_suspiciously_well_still_loads():
    dictionary = TagDictionary({f"{'a' * 1000}{n}": [1] for n in range(6000)})
    model = train(*random_corpus(0), 3, dictionary=dictionary)
    np.testing.assert_array_equal(beliefs(loaded(saved(model))), beliefs(model))


def test_a_model_beyond_the_limits_is_not_written():
    model, stream = train(Text.from_sentences([["a"]]), [0], 5001), io.BytesIO()
    with pytest.raises(ValueError, match="at most 5,000 tags"):
        model.save(stream)
    assert not stream.getvalue()


def test_keys_that_run_over_the_end_of_the_table_are_found():
    keys = np.array([15, 31, 14, 16, 47, 1], np.uint64)
    table = table_of(keys, 10)
    assert len(table.keys) == 16
    assert [table.numbers[slot_of(table, key)] for key in keys] == [*range(10, 16)]


def test_other_files_are_told_from_models():
    np.savez(arrays := io.BytesIO(), weights=np.ones(3))
    for data in (b"", b"words\n" * 99, arrays.getvalue(), pickle.dumps(loaded(RELEASED))):
        with pytest.raises(ValueError, match="not a saved model"):
            loaded(data)
    with pytest.raises(TypeError, match="binary"):
        Model.load(io.StringIO("text"))


def test_a_later_format_is_refused_before_anything_else_is_read():
    with pytest.raises(ValueError, match=f"newer version.*format is {VERSION + 1}"):
        loaded(altered(header(version=VERSION + 1, n_tags=None)))


def test_a_file_that_is_cut_short_says_so():
    for size in [*range(50, len(RELEASED), 3001), len(RELEASED) - 1]:
        with pytest.raises(ValueError, match="cut short"):
            loaded(RELEASED[:size])


def test_a_changed_byte_is_refused_or_does_not_matter():
    expected, random, refusals = beliefs(loaded(RELEASED)), np.random.default_rng(0), []
    places = [*random.integers(len(RELEASED), size=30), *range(50), *range(-150, 0)]
    for place in places:
        data = bytearray(RELEASED)
        data[place] ^= 1 << int(random.integers(8))
        try:
            np.testing.assert_array_equal(beliefs(loaded(data)), expected)
        except ValueError as error:
            refusals.append(str(error))
    assert len(refusals) > len(places) / 2
    assert all("damaged" in text or "not a saved model" in text for text in refusals)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({HEADER: lambda _: "[" * 100_000}, "not JSON"),
        ({HEADER: lambda _: "[]"}, "no version"),
        (header(n_tags="17"), "n_tags is missing or of the wrong type"),
        (header(n_tags=10**12), "from 1 to 5,000 tags"),
        (header(n_tags=3, parts=[[]] * 3, tag_names=[], dictionary={}), "labels is out of range"),
        (header(tag_names=["A"]), "one name for each tag"),
        (header(parts=[[0]]), "parts do not fit"),
        (header(parts=[[[0]]] * 17), "parts do not fit"),
        (header(parts=[[*range(13)]] * 17), "parts do not fit"),
        (header(sharpness=float("nan")), "sharpness is out of range"),
        (header(dictionary={"sheep": [17]}), "unknown tag"),
        (header(dictionary={"sheep": [-1]}), "unknown tag"),
        (header(metadata={"column": 1}), "metadata is missing or of the wrong type"),
        ({"features/values": lambda _: None}, "lacks features/values"),
        ({"features/values": lambda data: data[:-4]}, "values has the wrong length"),
        ({"features/values": first("<f4", np.nan)}, "number out of range"),
        ({"features/values": first("<f4", 3e38)}, "number out of range"),
        ({"features/lengths": first("<u2", 65535)}, "labels has the wrong length"),
        ({"features/labels": first("<u2", 1, 1)}, "out of range or order"),
        ({"features/keys": first("<u8", 0)}, "keys is out of order"),
        ({"features/keys": first("<u8", *range(1, 1002))}, "does not hold hashes"),
        ({"words/keys": lambda data: data[:-1]}, "keys has the wrong length"),
        ({"words/keys": first("<u8", 5, 5)}, "keys is out of order"),
        ({"words/cases": lambda data: data[:-1]}, "cases has the wrong length"),
        ({"kinds/vectors": first("<f4", np.inf)}, "number out of range"),
    ],
)
def test_unsound_contents_never_reach_a_kernel(changes, fault):
    with pytest.raises(ValueError, match=f"damaged.*{fault}"):
        loaded(altered(changes))


def test_the_lowest_weights_allowed_still_give_every_word_a_tag():
    lowest = {"features/values": lambda data: np.full(len(data) // 4, -1e4, "<f4").tobytes()}
    assert (loaded(altered(lowest)).decode(TEXT).tags >= 0).all()


def test_a_bomb_is_not_unpacked_whatever_size_it_claims():
    bomb = altered({"features/keys": lambda _: bytes(30_000_000)}, zipfile.ZIP_DEFLATED)
    modest = bomb.replace(struct.pack("<I", 30_000_000), struct.pack("<I", 800))
    cases = {bomb: "too large", modest: "unreadable", altered({}, zipfile.ZIP_BZIP2): "packed"}
    tracemalloc.start()
    for data, fault in cases.items():
        with pytest.raises(ValueError, match=fault):
            loaded(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3e6
