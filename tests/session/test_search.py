"""Evidence, flags, the browser, the concordance and slips; and the time that they take."""

from unicodedata import normalize

import pytest
from PySide6.QtTest import QTest

from annotator_app.corpus.layers import Layer
from annotator_app.errors import UserError
from annotator_app.project.browsing import Attention, Filter, sentence_ids
from annotator_app.project.records import Action, Status
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.search import concordance
from annotator_app.session.search.concordance import Match, Order, Query, search
from annotator_app.session.search.slips import find_slips
from annotator_app.session.state import timings_of
from tests.support.driver import cells, close, fill_in, pick_tag
from tests.support.samples import TAGGED, UNTAGGED

AMBIGUOUS = ["zz/PRON duck/VERB now/ADV", "zz/DET duck/NOUN now/ADV"]
WITH_A_SLIP = [
    *(f"the/DET {noun}/NOUN left/VERB {n}/NUM" for n in range(10) for noun in ("gull", "tide")),
    "the/DET gull/ADJ left/VERB early/ADV",
]


def hits(desk, *arguments, **options):
    text = desk.session.corpus.tagged_text()
    return [text.line(word, 0).word for word in search(text, Query(*arguments, **options))]


def test_the_evidence_has_counts_and_examples_as_plain_text(start):
    tagged = ["<b>/X run/VERB", "Run/VERB home/NOUN", "a/DET run/NOUN", "run/SYM"]
    user = start([*tagged[:3], "run"], existing_tags="confirmed")
    evidence = user.page.evidence
    user.qtbot.waitUntil(lambda: bool(evidence.toPlainText()))
    lines = [" ".join(line.split()) for line in evidence.toPlainText().split("\n")]
    assert lines == [
        "run tagged 3 times",
        "VERB 2 (67%)",
        "<b> run",
        "Run home",
        "NOUN 1 (33%)",
        "a run",
    ]


@pytest.mark.parametrize("redecode", [False, True])
def test_a_correction_may_retag_the_words_after_it_and_only_it_is_counted(start, redecode):
    sentences = [*AMBIGUOUS * 20, "first", "zz duck now"]
    user = start(sentences, existing_tags="confirmed", redecode=redecode)
    user.await_model()
    user.press("Ctrl+K")
    first = user.current.tags
    other = ("DET", "NOUN", "ADV") if first[0] == "PRON" else ("PRON", "VERB", "ADV")
    final = other if redecode else (other[0], *first[1:])
    user.type(f"{other[0]} ")
    assert user.current.tags == final
    assert user.page.view.looks[1].text.endswith("»") == redecode
    user.press("Ctrl+Z")
    assert user.current.tags == first
    user.press("Ctrl+Y", "Return")
    visit = user.log()[-1]
    assert (visit["corrections"], visit["first_shown_tags"].count(first[1])) == ("1", 1)
    assert tuple(user.exported()[-1]["tags"]) == final


def test_putting_back_what_was_retagged_is_a_correction(make_desk):
    desk = make_desk([*AMBIGUOUS * 20, "zz duck now"], existing_tags="confirmed", redecode=True)
    desk.runner.finish_all()
    desk.editor.retag()
    first = desk.current.tags
    desk.editor.choose("DET" if first[0] == "PRON" else "PRON")
    desk.editor.choose(first[1])
    desk.editor.confirm()
    assert desk.log()[-1]["corrections"] == "2"


def test_suggestions_can_be_hidden_altogether(start):
    user = start()

    def hide(dialog):
        dialog.hide_suggestions.click()
        dialog.accept()

    with user.answering(hide):
        user.press("Ctrl+,")
    user.press("Return")
    user.await_model()
    user.press("Ctrl+K", "Ctrl+R")
    assert set(user.current.tags) == {None}
    assert not user.page.panel.choices.chips


def test_a_flag_and_an_unsure_word_are_saved_at_once_and_undone_singly(start):
    user = start()
    user.press("Right", "Ctrl+U")
    with user.answering(fill_in(note="<i>ask")):
        user.press("Ctrl+G")
    assert user.page.panel.standing.text() == "⚑ <i>ask"
    record = user.exported(save=False)[0]
    assert (record["flag"], record["unsure"]) == ("<i>ask", [False, True, False, False, False])
    user.press("Ctrl+Z")
    assert (user.current.sentence.flag, user.current.sentence.unsure[1]) == (None, True)


def test_a_skipped_sentence_returns_and_an_excluded_one_only_once_restored(start):
    user = start(TAGGED[:3])
    user.press("Ctrl+D", "Ctrl+K", "Return")
    assert user.current.sentence.name == "s1"
    user.press("Return")
    assert user.current is None
    assert user.window.status.progress.text() == "2 of 3 sentences confirmed, 1 excluded"

    def restore(dialog):
        dialog.sentences.status.select(Status.EXCLUDED)
        assert cells(dialog.sentences.table, 1) == [UNTAGGED[0]]
        user.click_later(dialog, "Restore")

    with user.answering(restore, close):
        user.press("Ctrl+B")
    assert user.current.sentence.name == "s0"


def test_an_excluded_sentence_is_neither_learnt_from_nor_ranked(make_desk):
    desk = make_desk([TAGGED[0], *UNTAGGED[1:]], "default", existing_tags="confirmed")
    desk.session.edits.exclude([2, 3])
    desk.runner.finish_all()
    assert sorted(desk.loop.snapshot().previous.ranking.sentences) == [3, 4, 5]
    desk.session.edits.exclude([1])
    desk.runner.finish_all()
    assert desk.loop.model is None
    desk.session.edits.restore([1])
    assert desk.store.sentence(1).status is Status.CONFIRMED


def test_sentences_are_filtered_by_status_annotator_flag_and_file(desk):
    desk.finish()
    desk.restart("second")
    desk.editor.choose("X")
    desk.editor.toggle_unsure()
    desk.editor.skip()
    desk.session.edits.flag(5, "")
    for wanted, ids in [
        (Filter(status=Status.SKIPPED), [2]),
        (Filter(annotator="first"), [1]),
        (Filter(annotator="second", status=Status.CONFIRMED), []),
        (Filter(attention=Attention.EITHER), [2, 5]),
        (Filter(attention=Attention.FLAGGED, positions=range(3)), []),
    ]:
        assert sentence_ids(desk.store, wanted) == ids


def test_a_confirmed_sentence_is_reopened_and_its_time_is_no_sentence_cost(start, clock):
    user = start()
    clock.wait(10)
    user.press("Return")
    clock.wait(2)

    def open_first(dialog):
        for _ in range(2):  # Together longer than the idle limit.
            clock.wait(100)
            QTest.keyClick(dialog.windowHandle(), "1")
        user.press_in(dialog, "Return")

    with user.answering(open_first):
        user.press("Ctrl+B")
    assert "is confirmed" in user.page.panel.standing.text()
    clock.wait(3)
    user.type("x \r")
    assert (user.current.sentence.name, user.exported()[0]["tags"][0]) == ("s1", "X")
    clock.wait(4)
    user.press("Return")
    assert [
        (r["sentence_id"], r["action"], r["reason"], r["active_seconds"]) for r in user.log()
    ] == [
        ("s0", "confirm", "unranked", "10.0"),
        ("", "review", "review", "200.0"),
        ("s1", "leave", "unranked", "2.0"),
        ("s0", "confirm", "review", "3.0"),
        ("s1", "confirm", "reopened", "4.0"),
    ]
    assert [timing.seconds for timing in timings_of(user.store, "tester")] == [10]
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (user.exported()[0]["tags"][0], user.exported()[0]["status"]) == ("DET", "confirmed")


def test_a_sentence_that_was_left_half_read_is_no_timing_even_after_a_restart(make_desk):
    desk = make_desk(TAGGED)
    desk.session.review(3)
    desk.editor.confirm()
    desk.restart()
    desk.finish()
    assert (desk.log()[-1]["sentence_id"], timings_of(desk.store, "first")) == ("s0", [])


def test_the_concordance_matches_by_word_pattern_and_tag_in_any_normalisation(make_desk):
    composed, apart = "Học", normalize("NFD", "học")
    desk = make_desk([f"z/X {composed}/VERB", f"a/X {apart}/NOUN hoc/NOUN hạc/NOUN"])
    assert hits(desk, apart) == ["Học", "học"]
    assert hits(desk, "học", Match.EXACT) == hits(desk, f"{apart[:3]}.", Match.PATTERN) == ["học"]
    assert hits(desk, "HOC", Match.ANY_MARKS) == ["Học", "học", "hoc"]
    assert hits(desk, "hoc", Match.ANY_MARKS, order=Order.BEFORE) == ["học", "hoc", "Học"]
    assert hits(desk, "h.c", Match.PATTERN, "NOUN") == ["học", "hoc", "hạc"]
    assert hits(desk, tag="VERB") == ["Học"]
    assert hits(desk, tag="VERB", no_suggestions=True) == []


def test_a_bad_or_endless_pattern_is_explained(make_desk, monkeypatch):
    desk = make_desk(["a" * 60])
    monkeypatch.setattr(concordance, "_PATIENCE_SECONDS", 0.05)
    for pattern, fault in (("(", "not a regular expression"), (r"(a|aa)+\1\1[bc]", "too long")):
        with pytest.raises(UserError, match=fault):
            hits(desk, pattern, Match.PATTERN)


def test_retagging_hits_confirms_nothing_else_and_is_one_step(start):
    user = start([TAGGED[0], *UNTAGGED[1:]], existing_tags="confirmed")
    original = user.exported()

    def retag_all(dialog):
        assert cells(dialog.concordance.table, 1) == ["the"] * 5
        user.press_in(dialog, "Return", "Ctrl+A")
        user.click_later(dialog, "Retag the selected…")

    with user.answering(retag_all, pick_tag("x"), close):
        user.press("Ctrl+F")
    records = user.exported(save=False)
    assert [record["status"] for record in records[:3]] == ["confirmed", "partial", "partial"]
    assert (records[0]["tags"][0], records[1]["tags"]) == ("X", ["X", None, None, None, None])
    assert user.current.tags[0] == user.current.shown_tags[Layer.UPOS][0] == "X"
    user.press("Ctrl+Z")
    assert user.exported() == original


def test_a_batch_of_more_sentences_than_are_followed_one_by_one(make_desk):
    desk = make_desk([f"a {n}" for n in range(600)])
    desk.session.edits.retag_words({Place(n, 0): "X" for n in range(1, 601)})
    assert (len(hits(desk, tag="X")), desk.current.tags[0]) == (600, "X")
    desk.editor.confirm()
    desk.editor.skip()
    assert desk.current.sentence.name == "s1"


def test_slips_are_disputed_tags_and_contexts_tagged_in_two_ways(make_desk):
    desk = make_desk(WITH_A_SLIP, existing_tags="confirmed")
    first = find_slips(desk.session.corpus.tagged_text())[0]
    assert first._replace(chance=None) == (81, "ADJ", "NOUN", None, 10)
    assert first.chance > 0.7


def test_a_context_with_two_tags_once_each_lists_both(make_desk):
    desk = make_desk(["a/X b/NOUN", "a/X b/VERB"], existing_tags="confirmed")
    found = [(slip.tag, slip.likelier) for slip in find_slips(desk.session.corpus.tagged_text())]
    assert sorted(found) == [("NOUN", "VERB"), ("VERB", "NOUN")]


@pytest.mark.parametrize(
    ("button", "tag"), [("Take the likelier tag", "NOUN"), ("It is right", "ADJ")]
)
def test_a_slip_is_mended_or_dismissed_and_leaves_the_list(start, button, tag):
    user = start(WITH_A_SLIP, existing_tags="confirmed")

    def settle(dialog):
        if dialog.slips.task:
            return False
        assert cells(dialog.slips.table, 1)[0] == "gull"
        return user.click_later(dialog, button)

    def check(dialog):
        assert "gull" not in cells(dialog.slips.table, 1)
        dialog.reject()

    with user.answering(settle, check):
        user.press("Ctrl+J")
    assert user.exported()[-1]["tags"][1] == tag


def test_slips_are_looked_for_again_after_further_work(start):
    user, found = start([*WITH_A_SLIP[:-1], "the gull left"], existing_tags="confirmed"), []

    def read(dialog):
        if dialog.slips.task:
            return False
        found.append(cells(dialog.slips.table, 1))
        return dialog.reject()

    for _ in range(2):
        with user.answering(read):
            user.press("Ctrl+J")
        user.press("Home", "Right")
        user.type("sym ")
    assert found == [[], ["gull"]]


def test_a_batch_that_changes_nothing_is_no_step(make_desk):
    desk = make_desk([TAGGED[0], "a"], existing_tags="confirmed")
    desk.session.edits.retag_words({Place(1, 0): "DET"})
    assert desk.session.history.replay(Action.UNDO) is None
