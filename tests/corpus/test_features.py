"""Typing features by value."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator_app.corpus.layers import Layer, fault_of_value, tidied
from annotator_app.corpus.tags.features import FeatureIndex

COUNTS = {
    ("NOUN", "Case=Nom|Gender=Fem|Number=Sing"): 9,
    ("NOUN", "Case=Abl|Gender=Masc|Number=Plur|Number[psor]=Sing"): 2,
    ("NOUN", "NounClass=Bantu12"): 30,
    ("VERB", "Mood=Ind|NounClass=Bantu1|Person=3|VerbForm=Part"): 50,
    ("PRON", "PronType=Ind"): 1,
    ("PUNCT", "_"): 20,
}
NOMINATIVE = "Case=Nom|Gender=Fem|Number=Sing"


@pytest.mark.parametrize("counts", [{}, COUNTS])
@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("acc pl", "Case=Acc|Gender=Fem|Number=Plur"),
        ("ACC.PL ", "Case=Acc|Gender=Fem|Number=Plur"),
        ("accusative, plural", "Case=Acc|Gender=Fem|Number=Plur"),
        ("number=pl|CASE = acc", "Case=Acc|Gender=Fem|Number=Plur"),
        ("ab m", "Case=Abl|Gender=Masc|Number=Sing"),
        ("voc,acc", "Case=Acc,Voc|Gender=Fem|Number=Sing"),
        ("-gender", "Case=Nom|Number=Sing"),
        ("-fem gen", "Case=Gen|Number=Sing"),
        ("Case=_ -tense", "Gender=Fem|Number=Sing"),
        ("_", "_"),
        ("_ 3sg", "Number=Sing|Person=3"),
        ("_ foreign", "Foreign=Yes"),
        ("_ case=obl", "Case=Obl"),
        ("_ Harmony=Back", "Harmony=Back"),
        ("_ Number[obj]=pl", "Number[obj]=Plur"),
    ],
)
def test_what_is_typed_changes_only_its_own_features(counts, typed, expected):
    assert FeatureIndex(counts).complete(typed, NOMINATIVE, "NOUN")[0] == expected


@pytest.mark.parametrize("counts", [{}, COUNTS])
def test_the_part_of_speech_decides_between_readings(counts):
    index = FeatureIndex(counts)
    assert index.complete("ind", None, "VERB")[0] == "Mood=Ind"
    assert index.complete("ind", None, "PRON")[0] == "PronType=Ind"
    assert index.complete("par", None, "VERB")[0] == "VerbForm=Part"
    assert index.complete("par", None, "NOUN")[0] == "Case=Par"
    assert "Definite=Ind" in index.complete("ind", None, "VERB")


def test_a_project_s_own_features_are_learnt():
    index = FeatureIndex(COUNTS)
    assert index.complete("bantu1", "_", "NOUN")[0] == "NounClass=Bantu1"
    assert index.complete("psor=sg", "_", "NOUN")[0] == "Number[psor]=Sing"
    assert index.complete("bac", "_", "NOUN") == []
    index.add("NOUN", "Harmony=Back")
    assert index.complete("bac", "_", "NOUN") == ["Harmony=Back"]
    assert index.complete("", None, "NOUN")[:2] == ["NounClass=Bantu12", NOMINATIVE]


def test_features_in_full_may_be_meant_as_the_whole():
    completions = FeatureIndex({}).complete("Case=Acc", NOMINATIVE, "NOUN")
    assert completions[:2] == ["Case=Acc|Gender=Fem|Number=Sing", "Case=Acc"]


def test_what_a_part_of_speech_takes_is_offered():
    index = FeatureIndex(COUNTS)
    assert index.offered("PRON") == {"PronType": ["Ind"]}
    assert index.offered("NOUN")["Case"] == ["Nom", "Abl"]
    assert index.offered("PUNCT") == {}
    assert index.offered("ADJ")["Degree"][:3] == ["Pos", "Cmp", "Sup"]
    assert {"Mood", "Case"} <= index.offered("unheard-of").keys()


@given(
    st.lists(st.sampled_from([*"=|,.-_ []é1", "acc", "Case", "pl", "\u2028", "\0"])).map("".join)
)
def test_every_completion_can_be_stored(typed):
    for feats in FeatureIndex(COUNTS).complete(typed, NOMINATIVE, "NOUN"):
        assert fault_of_value(Layer.FEATS, feats) is None
        assert tidied(Layer.FEATS, feats) == feats
