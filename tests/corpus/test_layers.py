"""Every layer is read and written, and "has none" stays apart from "not annotated"."""

import json

import conllu as reference
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator_app.corpus.formats import conllu
from annotator_app.corpus.formats.conllu_validation import Validation
from annotator_app.corpus.formats.read_options import ReadOptions
from annotator_app.corpus.formats.registry import WRITERS, layers_lost
from annotator_app.corpus.layers import Layer, column_for, fault_of_value, tidied
from annotator_app.corpus.reading import layers_found, read_documents, split_combined
from annotator_app.corpus.sentence import Provenance, TaggedSentence, first_of
from annotator_app.errors import UserError
from annotator_app.files.atomic_write import replacing

UPOS, XPOS, FEATS, LEMMA, GLOSS = Layer


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.conllu", column=UPOS):
        (path := tmp_path / name).write_bytes(text.encode())
        return read_documents([path], options=ReadOptions(column=column))[0]

    return read


def sentence(*words):
    """Each word is its form, lemma, UPOS, features and MISC, with spaces between them."""
    rows = (word.split(" ") + ["_"] * 4 for word in words)
    lines = (
        f"{n}\t{r[0]}\t{r[1]}\t{r[2]}\t_\t{r[3]}\t_\t_\t_\t{r[4]}\n" for n, r in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


def on_its_way_out(words, layers, source=""):
    status = Provenance.CONFIRMED
    by_word = (status,) * len(words)
    return TaggedSentence("s", words, first_of(layers), source, status, by_word, layers=layers)


@pytest.mark.parametrize(
    ("layer", "typed", "stored"),
    [
        (FEATS, "NumType=Ord|Number=Sing|Case=Acc", "Case=Acc|Number=Sing|NumType=Ord"),
        (FEATS, "Number[psor]=Sing|Number=Plur", "Number=Plur|Number[psor]=Sing"),
        (FEATS, " Number = Sing, PronType=Rel, Int ", "Number=Sing|PronType=Int,Rel"),
        (FEATS, "Number=Sing;Case=Acc Gender=Fem|", "Case=Acc|Gender=Fem|Number=Sing"),
        (FEATS, "_", "_"),
        (LEMMA, " res  publica\u00a0", "res publica"),
        (LEMMA, "می\u200cروم", "می\u200cروم"),
        (GLOSS, "mouse\\pl=3SG", "mouse\\pl=3SG"),
    ],
)
def test_a_value_is_tidied(layer, typed, stored):
    assert tidied(layer, typed) == stored
    assert fault_of_value(layer, typed) is None


@pytest.mark.parametrize(
    ("layer", "value", "fault"),
    [
        (LEMMA, "a\tb", "tab"),
        (GLOSS, "a\u2028b", "line break"),
        (GLOSS, "a|b", "MISC"),
        (LEMMA, " ", "Write _ for none"),
        (LEMMA, "a" * 5001, "5,000 characters"),
        (FEATS, "acc", "Case=Acc"),
        (FEATS, "Case=", "Case=Acc"),
        (FEATS, "Case=Acc|Case=Nom", "each once"),
        (UPOS, "_", "means none"),
        (XPOS, "a b", "spaces"),
    ],
)
def test_a_fault_is_named(layer, value, fault):
    assert fault in fault_of_value(layer, value)


def test_an_underscore_is_none_only_where_the_layer_has_been_annotated(read):
    done = sentence("rosae rosa NOUN Number=Plur|Case=Nom Gloss=rose", ". . PUNCT")
    half = sentence("rosa rosa NOUN Case=Nom", "et _ CCONJ", "lilium")
    document = read(done + half + sentence("Heu heu INTJ") + sentence("nondum"))
    assert document.values(FEATS) == [
        ("Case=Nom|Number=Plur", "_"),
        ("Case=Nom", "_", None),
        ("_",),
        (None,),
    ]
    assert document.values(LEMMA) == [("rosa", "."), ("rosa", None, None), ("heu",), (None,)]
    assert document.values(GLOSS) == [("rose", "_"), (None,) * 3, (None,), (None,)]
    assert layers_found([document]) == (UPOS, FEATS, LEMMA, GLOSS)
    bare = read(sentence("rosa _ NOUN"))
    assert (bare.values(FEATS), layers_found([bare])) == ([(None,)], (UPOS,))


def test_nouns_that_all_lack_features_have_not_been_given_them(read):
    done = sentence("rosa _ NOUN Case=Nom", ". _ PUNCT") * 200
    document = read(done + sentence("rosa _ NOUN", "rosa _ NOUN") + sentence(". _ PUNCT"))
    assert document.values(FEATS)[-2:] == [(None, None), ("_",)]


def test_a_stray_gloss_is_no_layer(read):
    document = read(sentence("a _ X") * 200 + sentence("b _ X _ Gloss=b"))
    assert layers_found([document]) == (UPOS,)


def test_combined_tags_are_split_when_both_layers_are_chosen(read):
    whole = read("rosam/NOUN|Number=Sing|Case=Acc et/CCONJ non/PART|_ x/A|B\n", "a.txt")
    assert layers_found([whole]) == (UPOS, FEATS)
    assert split_combined([whole], [UPOS, LEMMA]) == [whole]
    (split,) = split_combined([whole], [UPOS, FEATS])
    assert split.values(UPOS) == [("NOUN", "CCONJ", "PART", "A|B")]
    assert split.values(FEATS) == [("Case=Acc|Number=Sing", "_", "_", "_")]
    first = reference.parse(split.sentences[0].conllu)[0][0]
    assert (first["upos"], first["feats"]) == ("NOUN", {"Case": "Acc", "Number": "Sing"})
    own = read(sentence("rosa _ S|gen=f Case=Nom"))
    assert split_combined([own], [UPOS, FEATS]) == [own]


SOURCE = (
    "\ufeff# text = dal  mare\r\n"
    "1-2\tdal\t_\t_\t_\t_\t_\t_\t_\tGloss=both\r\n"
    "1\tda\tda \tADP\t_\t_\t3\tcase\t_\tRef=1|Gloss=from|Z=1\r\n"
    "2\til\til\tDET\t_\tNumber=Sing|Gender=Masc\t3\tdet\t_\tA=1|SpaceAfter=No\r\n"
    "2.1\te\te\tX\t_\t_\t_\t_\t_\t_\r\n"
    "3\tmare\t_\tNOUN\t_\t_\t0\troot\t_\tGloss=sea\r\n\r\n"
)


def test_only_what_changes_is_written(read):
    document = read(SOURCE)
    own = {layer: document.values(layer)[0] for layer in Layer}
    assert conllu.with_layers(SOURCE, own) == conllu.with_layers(SOURCE, own, True) == SOURCE
    changes = {LEMMA: (None, None, "mare"), GLOSS: ("of", "the", "_")}
    expected = SOURCE.replace("=from", "=of").replace("A=1|", "A=1|Gloss=the|")
    expected = expected.replace("mare\t_", "mare\tmare").replace("Gloss=sea", "_")
    assert conllu.with_layers(SOURCE, changes) == expected
    cleared = conllu.with_layers(SOURCE, {LEMMA: (None, "lo", None)}, clear_others=True)
    assert cleared == SOURCE.replace("\tda \t", "\t_\t").replace("il\til", "il\tlo")


def test_conllu_plus_gains_the_columns_that_it_lacks(read):
    document = read("# global.columns = ID FORM GLOSS\n1\trosa\trose\n\n", column=LEMMA)
    assert layers_found([document]) == (GLOSS,)
    values = {GLOSS: ("a rose",), LEMMA: ("rosa",), FEATS: (None,)}
    assert conllu.with_layers(document.sentences[0].conllu, values) == (
        "# global.columns = ID FORM GLOSS LEMMA FEATS\n1\trosa\ta rose\trosa\t_\n\n"
    )


def test_a_layer_that_is_annotated_is_no_extra():
    source = sentence("rosa rosa NOUN Case=Nom Gloss=rose|SpaceAfter=No")
    assert conllu.extras(source, UPOS) == {"LEMMA", "FEATS", "MISC"}
    assert conllu.extras(source, [UPOS, FEATS, GLOSS]) == {"LEMMA", "the spacing between words"}
    assert layers_lost("tagged", [XPOS, LEMMA, GLOSS]) == (LEMMA, GLOSS)


def test_features_left_out_of_order_are_reported():
    source = sentence("rosa _ NOUN Number=Sing|Case=Nom", "rosa _ NOUN Case=Nom", ". _ PUNCT")
    said = []
    for layers in ([UPOS], [UPOS, FEATS]):
        validation = Validation(layers)
        validation.check(on_its_way_out(("rosa",), {UPOS: ("NOUN",)}, source), source)
        said.append(list(validation.warnings()))
    assert said[0] == []
    assert said[1][0].endswith("asks for: Number=Sing|Case=Nom (1).")


TRAPS = ["_", "=A1", "-ka", "'=", '"', "a b", "1", "007", "TRUE", "a,b;c", "lemma", "שָׁלוֹם", "<s>"]
TEXTS = st.none() | st.sampled_from(TRAPS)
VALUES = {
    UPOS: st.sampled_from([None, "NOUN", "X"]),
    XPOS: st.sampled_from([None, "n-s---fa-", "X", "-"]),
    FEATS: st.sampled_from([None, "_", "Case=Acc|Number=Sing", "PronType=Int,Rel"]),
    LEMMA: TEXTS,
    GLOSS: TEXTS,
}


@pytest.mark.parametrize("name", ["jsonl", "tsv", "csv", "xlsx"])
@settings(max_examples=60)
@given(layers=st.lists(st.sampled_from(Layer), min_size=1, unique=True), data=st.data())
def test_what_is_written_reads_back(tmp_path_factory, name, layers, data):
    one = st.fixed_dictionaries({layer: st.tuples(*[VALUES[layer]] * 2) for layer in layers})
    drawn = data.draw(st.lists(one, min_size=1, max_size=3))
    sentences = [on_its_way_out(("a", "b"), {k: each[k] for k in layers}) for each in drawn]
    path = tmp_path_factory.mktemp("layers") / f"out.{name}"
    with replacing(path) as out:
        WRITERS[name].write(sentences, out)
    (document,) = read_documents([path], options=ReadOptions(column=column_for(layers)))
    for layer in Layer:
        assert document.values(layer) == [s.layers.get(layer, (None, None)) for s in sentences]
    assert not document.notes
    assert not layers_lost(name, layers)


def test_one_layer_of_tags_adds_no_column(tmp_path):
    headers = []
    for layers in ({XPOS: ("N",)}, {LEMMA: ("a",), UPOS: ("X",)}):
        with replacing(path := tmp_path / "out.tsv") as out:
            WRITERS["tsv"].write([on_its_way_out(("a",), layers)], out)
        headers.append(path.read_text().splitlines()[0].split("\t")[2:])
    assert headers == [["word", "tag", "status"], ["word", "tag", "status", "lemma", "upos"]]


ROWS = (
    "rosam¦rosa¦NOUN¦Number=Sing|Case=Acc¦rose\nnon¦non¦PART¦{}¦not\namo¦amo¦VERB¦Person=1¦I love\n"
)


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("nothing", ["", "_", "-"])
@pytest.mark.parametrize(
    "header",
    [
        "FORM¦LEMMA¦UPOS¦FEATS¦GLOSS",
        "Word¦Dictionary form¦Part of speech¦Morphology¦Meaning",
        "Token¦Headword¦POS¦Morphological features¦Gloss (English)",
        "Wort¦Grundform¦Wortart¦Merkmale¦Glosse",
    ],
)
def test_a_table_gives_its_layers(read, header, nothing, separator):
    document = read(f"{header}\n{ROWS.format(nothing)}".replace("¦", separator), "a.csv")
    assert [document.values(layer)[0] for layer in (UPOS, FEATS, LEMMA, GLOSS)] == [
        ("NOUN", "PART", "VERB"),
        ("Case=Acc|Number=Sing", "_", "Person=1"),
        ("rosa", "non", "amo"),
        ("rose", "not", "I love"),
    ]


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("rosa\tCase=Nom\namo\tPerson=1\n", UPOS, {UPOS: ("Case=Nom", "Person=1")}),
        ("rosa\tCase=Nom\namo\tPerson=1\n", FEATS, {FEATS: ("Case=Nom", "Person=1")}),
        ("rosa\tflower\nest\tis\n", GLOSS, {GLOSS: ("flower", "is")}),
        ("rosa\tSUBST\nest\tVRB\n", GLOSS, {UPOS: ("SUBST", "VRB")}),
        ("word\tpos\nrosa\tn\nest\tv\n", LEMMA, {UPOS: ("n", "v")}),
        ("headword\tpos\nrosa\tN\nest\tV\n", UPOS, {UPOS: ("N", "V")}),
        ("word\tupos\ttag\nrosa\tNOUN\tn1\n", UPOS, {UPOS: ("NOUN",), XPOS: ("n1",)}),
        ("rosae/rosa sunt/sum\n", LEMMA, {LEMMA: ("rosa", "sum")}),
        ("rosae/NOUN sunt/AUX\n", LEMMA, {UPOS: ("NOUN", "AUX")}),
        (
            "sentence\tsentence_id\tword\ttag\tstatus\tlemma\n1\ts\test\tAUX\tconfirmed\tsum\n",
            UPOS,
            {UPOS: ("AUX",), LEMMA: ("sum",)},
        ),
    ],
)
def test_a_column_with_no_layer_named_goes_where_it_belongs(read, text, column, expected):
    document = read(text, "a.tsv" if "\t" in text else "a.txt", column)
    assert {layer: document.values(layer)[0] for layer in layers_found([document])} == expected


def test_odd_values_and_a_tag_changed_in_one_column_are_noted(read):
    odd = read("word\tfeats\tgloss\na\tN;SG\tx|y\n", "a.tsv")
    assert (odd.values(FEATS), odd.values(GLOSS)) == ([("N;SG",)], [("x/y",)])
    assert all(clue in " ".join(odd.notes) for clue in ("'N;SG'", "| has become /", "line 2"))
    rows = [f"1,s,a,{tag},confirmed,X,a" for tag in ("X", "X", "NOUN")]
    edited = read("\n".join(["sentence,sentence_id,word,tag,status,upos,lemma", *rows]), "a.csv")
    assert edited.values(UPOS) == [("X", "X", "X")]
    assert "differs from its upos column, first in line 4" in edited.notes[0]


@pytest.mark.parametrize(
    ("layers", "column", "expected", "note"),
    [
        ({"upos": ["N"]}, XPOS, {XPOS: "N"}, ""),
        ({"Lemma": ["b"], "ner": ["O"]}, UPOS, {UPOS: "N", LEMMA: "b"}, "layers.ner"),
        ({"upos": ["V"]}, UPOS, {UPOS: "N"}, "differ"),
        ({"upos": ["V"], "lemma": ["b"]}, UPOS, {UPOS: "V", LEMMA: "b"}, "differ"),
        (12, UPOS, {UPOS: "N"}, "not imported: 'layers'"),
    ],
)
def test_tags_beside_layers_in_json_lines(read, layers, column, expected, note):
    record = {"words": ["a"], "tags": ["N"], "layers": layers}
    document = read(json.dumps(record), "a.jsonl", column)
    assert {layer: document.values(layer)[0][0] for layer in layers_found([document])} == expected
    assert note in "".join(document.notes)
    assert bool(note) == bool(document.notes)


def test_a_layer_of_the_wrong_length_is_refused(read):
    with pytest.raises(UserError, match='line 1: "lemma" must have a string or null for each word'):
        read('{"words": ["a", "b"], "layers": {"lemma": ["a"]}}', "a.jsonl")
