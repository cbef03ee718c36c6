"""Saving and loading a model of several layers. The sample's annotation is model-labelled."""

import io
import json
import zipfile

import numpy as np
import pytest

from annotator_app.corpus.layers import Layer
from tagger import LayeredModel, Model, Text, train_layers
from tests.support.latin import SENTENCES, encoded
from tests.support.paths import MODELS
from tests.support.samples import read_jsonl

SAMPLE = MODELS / "version-2.roimodel"
TEXT = Text.from_sentences([["Silvam", "nautae", "portant", "."], ["雨"]])


def saved(model, **options):
    model.save(stream := io.BytesIO(), **options)
    return stream.getvalue()


def loaded(data):
    return LayeredModel.load(io.BytesIO(data))


def altered(member, change):
    source, data = zipfile.ZipFile(SAMPLE), io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, (change if name == member else bytes)(source.read(name)))
    return data.getvalue()


def test_a_file_of_version_2_analyses_as_it_did():
    model = loaded(SAMPLE.read_bytes())
    for row in read_jsonl(SAMPLE.with_suffix(".jsonl")):
        decoding = model.decode(Text.from_sentences([row["words"]]))
        assert decoding.values == row["values"]
        np.testing.assert_allclose(decoding.confidence, row["confidence"], atol=5e-4)


@pytest.mark.parametrize("layers", [tuple(Layer), *([layer] for layer in Layer)], ids="-".join)
def test_a_loaded_model_says_the_very_same(layers):
    model = train_layers(*encoded(SENTENCES * 3, layers=layers))
    again = loaded(data := saved(model, metadata={"note": "é"}))
    assert again.decode(TEXT).values == model.decode(TEXT).values
    np.testing.assert_allclose(again.decode(TEXT).confidence, model.decode(TEXT).confidence, 1e-6)
    assert (again.metadata, saved(again)) == ({"note": "é"}, data)


def test_each_class_reads_what_it_can():
    released = (MODELS / "version-1.roimodel").read_bytes()
    assert saved(loaded(released)) == saved(Model.load(io.BytesIO(released)))
    with pytest.raises(ValueError, match=r"LayeredModel\.load"):
        Model.load(io.BytesIO(SAMPLE.read_bytes()))


@pytest.mark.parametrize(
    "member",
    ["lexicon/forms", "lexicon/analyses", "lexicon/counts", "layer2/columns", "calibration/values"],
)
@pytest.mark.parametrize(
    "change",
    [lambda data: data[:-4], lambda data: b"\xff\xff\xff\x7f" + data[4:]],
    ids=["short", "large"],
)
def test_an_array_that_could_lead_a_kernel_astray_is_refused(member, change):
    with pytest.raises(ValueError, match="damaged"):
        loaded(altered(member, change))


@pytest.mark.parametrize(
    "fields",
    [{"order": [0, 0, 1]}, {"order": [2, 1, 0]}, {"forms": []}, {"layers": []}, {"sequence": 1}],
)
def test_a_header_that_does_not_fit_is_refused(fields):
    with pytest.raises(ValueError, match=r"damaged|layers"):
        loaded(altered("roi-model.json", lambda text: json.dumps(json.loads(text) | fields)))
