"""Tagsets and lexicons, as people save and type them."""

import pytest

from annotator_app.corpus.tags.lexicon import read_lexicon
from annotator_app.corpus.tags.tagset import load_tagset
from annotator_app.errors import UserError

TAGS = "N|Common noun\nV|Verb\nADJ|Adjective\nP|Mark\n"
WORDS = "run|VERB NOUN\nsea|NOUN\nthe|DET\nold|ADJ\n"
FILES = pytest.mark.parametrize(
    ("name", "separator"),
    [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t"), ("a.txt", ","), ("a.txt", ";")],
)


@pytest.fixture
def file(tmp_path):
    def file(text, name="a.tsv", separator="\t"):
        (path := tmp_path / name).write_text(text.replace("|", separator), "utf-8")
        return path

    return file


@FILES
@pytest.mark.parametrize(
    "text",
    [
        f"Tags of the survey\nTag|Description\n{TAGS}",
        f"Tagset|\n|\nTAG|MEANING\n{TAGS}",
        f"Made|in March\ntag|description\n{TAGS}",
        f"Mis etiquetas|\nEtiqueta|Sentido\n{TAGS}",
        f"Tags of the survey\n\n{TAGS}",
        f"Tagset|\n|\n{TAGS}",
        f"# Saved in March\n{TAGS}",
        f"```csv\n{TAGS}```\n",
    ],
)
def test_a_tagset_below_a_title(file, text, name, separator):
    tags = load_tagset(str(file(text, name, separator))).tags.values()
    assert "".join(f"{tag.name}|{tag.description}\n" for tag in tags) == TAGS


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("a.csv", "N,Noun\nTAG,Question tag\nV,Verb\n", ("N", "TAG", "V")),
        ("a.tsv", f"X\n\n{TAGS}", ("X", "N", "V", "ADJ", "P")),
        ("a.tsv", "#|Pound sign\nN|Noun\n", ("#", "N")),
        ("a.txt", "n,sg\nn,pl\nv,past\n", ("n,sg", "n,pl", "v,past")),
        ("a.tsv", 'N|"Noun:\ncommon"\nV|Verb\n', ("N", "V")),
        ("a.tsv", 'Q|"\n"\nV|Verb\n', ("Q", '"', "V")),
    ],
)
def test_no_tag_is_taken_for_something_else(file, name, text, names):
    assert load_tagset(str(file(text, name))).names == names


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"X Other\n{TAGS}", r"line 1: .* a title needs an empty row below it"),
        ("N Noun\n\nV Verb\n\nP Mark\n", "line 1: a tag cannot hold spaces"),
        ('N|"Noun:\ncommon"\nN|Again\n', "line 3: the tagset already has N"),
    ],
)
def test_a_row_that_may_be_a_tag_is_not_passed_over(file, text, fault):
    with pytest.raises(UserError, match=fault):
        load_tagset(str(file(text)))


@FILES
@pytest.mark.parametrize(
    "text",
    [
        f"Words of the survey\nWord|POS\n{WORDS}",
        f"Lexicon|\nMade|in March\n|\nword|tags\n{WORDS}",
        f"Words of the survey\n{WORDS}",
        f"```\n{WORDS}```\n",
        WORDS.lower(),
        "VERB|run\nNOUN|run\nNOUN|sea\nDET|the\nADJ|old\n",
    ],
)
def test_a_lexicon_in_many_forms(file, text, name, separator):
    lexicon = read_lexicon(file(text, name, separator), load_tagset("upos"))
    assert "".join(f"{word}|{' '.join(tags)}\n" for word, tags in lexicon.entries.items()) == WORDS
    assert not lexicon.strays
    assert ("taken for a title" in lexicon.summary()) == text.startswith(("Words", "Lexicon"))


def test_no_entry_is_taken_for_something_else(file):
    lexicon = read_lexicon(file("sea|NN\nform|POS\nrun|VB\n"), load_tagset("penn"))
    assert list(lexicon.entries) == ["sea", "form", "run"]
    upos = load_tagset("upos")
    assert read_lexicon(file("parte|NOUN|part\n"), upos).entries == {"parte": ["NOUN"]}
    with pytest.raises(UserError, match="line 1: a row needs"):
        read_lexicon(file(f"rain NOUN\n{WORDS}"), upos)


def test_a_guessed_encoding_is_named(cli, tmp_path):
    (tags := tmp_path / "tags.csv").write_bytes("NOUN,Nom commun: l’été".encode("cp1252"))
    (words := tmp_path / "words.csv").write_bytes("été,NOUN\nforêt,NOUN".encode("cp1252"))
    (text := tmp_path / "a.txt").write_text("It rained.")
    cli("new", tmp_path / "p.roi", text, "--tagset", tags)
    assert "tags.csv is not UTF-8, and was read as cp1252" in cli.stderr
    lexicon = read_lexicon(words, load_tagset("upos"))
    assert f"If “{' '.join(lexicon.entries)}” is wrong" in lexicon.summary()
