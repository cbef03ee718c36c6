"""Completing positional tags, lemmas and glosses."""

import pytest

from annotator_app.corpus.tags.tagset import Tagset, load_tagset
from annotator_app.session.completion import complete, complete_text

LATIN = Tagset.of(["a-s---fac", "n-s---fa-", "n-s---fb-", "v3spia---", "c--------"])


def test_a_positional_tag_is_found_without_its_hyphens():
    assert complete("nsfa", LATIN, ()) == ("n-s---fa-",)
    assert complete("NSF", LATIN, ("n-s---fb-",)) == ("n-s---fb-", "n-s---fa-")
    assert complete("c", LATIN, ("a-s---fac",))[0] == "c--------"
    assert complete("npfa", LATIN, ()) == ()


@pytest.mark.parametrize(
    ("typed", "tag"),
    [
        ("npfa", "n-p---fa-"),
        ("asmn", "a-s---mn-"),
        ("asfgs", "a-s---fgs"),
        ("v1pfip", "v1pfip---"),
        ("n-s----b-", "n-s----b-"),
        ("dc", "d-------c"),
        ("infin", "v--pna---"),
    ],
)
def test_categories_give_tags_that_are_not_listed(typed, tag):
    assert tag in complete(typed, load_tagset("perseus"), ())[: 2 if typed == "dc" else 1]


def test_what_was_typed_comes_before_any_lemma():
    known = ("amīcus", "amor", "Amata", "clamo", "amo")
    assert complete_text(" am", known, ("clamo", "amor")) == (
        "am",
        "amor",
        "amo",
        "Amata",
        "amīcus",
    )
    assert complete_text("ami", known) == ("ami", "amīcus")
    assert complete_text("amo", known, ("amor",)) == ("amo", "amor")
    assert complete_text("", known, ("amor",)) == ("amor",)


def test_text_is_completed_in_any_script():
    known = Tagset.of(["שָׁלוֹם", "λόγος", "caf\u00e9", "学生", "한국"])
    typed = ["של", "ΛΟΓ", "学", "하"]
    assert [complete_text(text, known)[1] for text in typed] == ["שָׁלוֹם", "λόγος", "学生", "한국"]
    assert complete_text("cafe\u0301", known) == ("caf\u00e9",)
