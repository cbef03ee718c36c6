"""Positional tagsets."""

import pytest

from annotator_app.corpus.tags.tagset import Tagset, load_tagset, save_tagset, tagset_for
from annotator_app.errors import UserError

CATEGORIES = (
    ("Word class", {"n": "noun", "v": "main verb"}),
    ("Number", {"s": "one", "p": "many"}),
)


def load(tmp_path, text, name="a.txt"):
    (path := tmp_path / name).write_text(text, "utf-8")
    return load_tagset(str(path))


@pytest.mark.parametrize("above", ["", "Tags of the survey\n", "Position\tCategory\tValues\n"])
@pytest.mark.parametrize(
    "text",
    [
        "1. Word class\tn=noun\tv=main verb\n2. Number\ts=one\tp=many\t\t\n",
        "2\tNumber\ts = one; p = many\n\n1\tWord class\tn=noun, v=main verb, -=none\n",
        "1 Word class: n=noun, v=main verb\n2) Number: s=one p=many\n",
    ],
)
def test_categories_as_people_write_them(tmp_path, above, text):
    tagset = load(tmp_path, above + text)
    assert (tagset.categories, tagset.names) == (CATEGORIES, ())


def test_any_combination_is_allowed_and_explained(tmp_path):
    text = "tag;description\n1. Word class;n=noun;v=main verb\n2. Number;s=one;p=many\nFW;Foreign\n"
    tagset = load(tmp_path, text, "a.csv")
    assert list(filter(tagset.allows, ["FW", "v-", "np", "n", "nps", "sn", ""])) == [
        "FW",
        "v-",
        "np",
    ]
    assert [tagset.explanation(tag) for tag in ("FW", "vp", "sn")] == [
        "Foreign",
        "main verb, many",
        "",
    ]


def test_categories_are_saved_and_stored(tmp_path):
    perseus = load_tagset("perseus")
    save_tagset(perseus, path := tmp_path / "saved.csv")
    saved = load_tagset(str(path))
    assert (saved.categories, saved.tags) == (perseus.categories, perseus.tags)
    stored = Tagset.of(["n-s---fa-"]).with_categories_json(perseus.categories_json())
    assert stored.explanation("n-s---fa-") == "noun, singular, feminine, accusative"
    assert stored.search("fem acc") == stored.search("nsfa") == ["n-s---fa-"]
    assert load_tagset("upos").categories_json() is None


def test_a_corpus_with_perseus_tags_gets_their_categories():
    title, tagset = tagset_for({"n-p---fb-", "v1sria---"})
    assert (title, tagset.names) == ("Perseus", ("n-p---fb-", "v1sria---"))
    assert tagset.categories[7].name == "Case"
    assert not tagset_for({"n-p---fb-", "Ncfsa"})[1].categories


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("1. A\tn=noun\n3. B\ts=one\n", "line 2: .* 3 stands for 2"),
        ("1. A\tn=noun\n1. B\ts=one\n", "line 2: position 1 already"),
        ("1. A\tn=noun\tn=name\n", "A has the value n twice"),
        ("1. A\tn=noun, vb=verb\n", "one character .* not 'vb=verb'"),
        ("31. A\tn=noun\n", "at most 30 positions"),
    ],
)
def test_a_faulty_category_is_refused(tmp_path, text, fault):
    with pytest.raises(UserError, match=fault):
        load(tmp_path, text)
