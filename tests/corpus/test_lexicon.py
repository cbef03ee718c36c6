"""Lexicons that give whole analyses."""

import pytest

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.lexicon import read_layered_lexicon
from annotator_app.corpus.tags.tagset import load_tagset
from annotator_app.errors import UserError

UPOS, XPOS, FEATS, LEMMA, GLOSS = Layer
TAGSETS = {UPOS: load_tagset("upos"), XPOS: load_tagset("perseus")}
ROWS = """rosae¦rosa¦NOUN¦Number=Plur|Case=Nom¦rose
rosae¦rosa¦noun¦Case=Gen¦rose
cum¦cum¦ADP SCONJ¦_¦
amo¦amo¦VERB¦¦I love
"""
ANALYSES = {
    "rosae": [
        ("NOUN", "Case=Nom|Number=Plur", "rosa", "rose"),
        ("NOUN", "Case=Gen", "rosa", "rose"),
    ],
    "cum": [("ADP", "_", "cum", None), ("SCONJ", "_", "cum", None)],
    "amo": [("VERB", None, "amo", "I love")],
}


@pytest.fixture
def read(tmp_path):
    def read(text, layers, separator="\t"):
        (path := tmp_path / "a.txt").write_text(text.replace("¦", separator), "utf-8")
        return read_layered_lexicon(path, layers, TAGSETS)

    return read


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "above",
    [
        "",
        "My words\n",
        "form¦lemma¦upos¦feats¦gloss\n",
        "My words\n\nWord¦Headword¦Part of speech¦Morphology¦English\n",
    ],
)
def test_a_row_is_an_analysis(read, above, separator):
    assert read(above + ROWS, [UPOS, FEATS, LEMMA, GLOSS], separator).analyses == ANALYSES


@pytest.mark.parametrize(
    ("text", "layers", "expected"),
    [
        ("a¦NOUN VERB¦ADJ\n", [LEMMA, UPOS], [(None, "NOUN"), (None, "VERB"), (None, "ADJ")]),
        ("a¦NOUN¦thing\n", [UPOS], [("NOUN",)]),
        ("a¦n-p---fd-\n", [UPOS, XPOS], [(None, "n-p---fd-")]),
        ("a¦n-p---fd-¦NOUN\n", [UPOS, XPOS], [("NOUN", "n-p---fd-")]),
        ("a¦NOUN|Case=Nom\n", [UPOS, FEATS], [("NOUN", "Case=Nom")]),
        ("a¦NOUN¦Case=Nom\n", [UPOS, LEMMA], [("NOUN", None)]),
        ("est¦sum\n", [UPOS, LEMMA], [(None, "sum")]),
        ("est¦is¦AUX\n", [GLOSS], [("is",)]),
        ("lemma¦pos¦meaning\nrosa¦NOUN¦rose\n", [UPOS, LEMMA, GLOSS], [("NOUN", "rosa", "rose")]),
    ],
)
def test_columns_go_to_their_layers(read, text, layers, expected):
    assert list(read(text, layers).analyses.values()) == [expected]


def test_a_stray_tag_is_listed_and_its_analysis_left_out(read):
    lexicon = read("word¦upos¦lemma\nest¦AUX¦sum\nest¦VREB¦edo\n", [UPOS, LEMMA])
    assert (lexicon.analyses, lexicon.strays) == ({"est": [("AUX", "sum")]}, {"VREB": 1})


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("word¦feats\nrosa¦Case=Nom\nrosam¦acc\n", "line 3: features are written as"),
        ("word¦feats\n¦Case=Nom\n", "line 2: a row needs a word"),
        ("word¦gloss\nrosa¦rose\n", "Head its columns word, feats"),
        ("", "has no word"),
    ],
)
def test_a_faulty_lexicon_is_refused(read, text, fault):
    with pytest.raises(UserError, match=fault):
        read(text, [FEATS])
