"""Token repair in the window, and beside other people's work."""

import pytest
from PySide6.QtTest import QTest

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import Tag
from annotator_app.project.records import Action
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.state import timings_of
from tests.support.driver import fill_in, read_message
from tests.support.samples import TAGGED, TREEBANK, UNTAGGED


def shown(user):
    return " ".join(map("{}/{}".format, user.current.sentence.words, user.current.sentence.tags))


def test_words_are_split_merged_and_edited_and_the_others_keep_their_tags(start, clock):
    user = start(["a/X 𐌰𐌱c/NOUN d/SYM e/ADV", "f"], existing_tags="confirmed")
    original = user.exported()
    user.page.session.review(1, 1)

    def split(dialog):
        clock.wait(7)
        QTest.keyClicks(dialog.word, "typo")
        user.press_in(dialog, "Home", "Right", "Return")

    with user.answering(split):
        user.press("F6")
    assert shown(user) == "a/X 𐌰/NOUN 𐌱c/None d/SYM e/ADV"
    assert user.window.status.progress.text() == "0 of 2 sentences confirmed"
    user.press("Right")
    with user.answering(fill_in()):
        user.press("F7")
    with user.answering(fill_in(word="g")):
        user.press("End", "F5")
    assert shown(user) == "a/X 𐌰/NOUN 𐌱c d/SYM g/ADV"
    user.press("Return")
    assert next(r["active_seconds"] for r in user.log() if r["reason"] == "repair") == "7.0"
    assert timings_of(user.store, "tester") == []
    user.press(*["Ctrl+Z"] * 4)
    assert user.exported() == original


def test_sentences_are_split_and_joined(start):
    user = start(TAGGED[:3])
    user.type("x ")
    user.press("Right", "F8")
    assert [(s["id"], s["tags"][:2]) for s in user.exported()[:2]] == [
        ("s0", ["X", "NOUN"]),
        ("s0-2", ["VERB", "ADV"]),
    ]
    user.press("Return", "F9")
    assert " ".join(user.current.sentence.words) == "left early . the tide turns slowly ."
    assert (user.current.cursor, user.current.tags[3]) == (3, "DET")
    assert user.window.status.progress.text() == "1 of 3 sentences confirmed"


def test_a_refusal_gives_the_reason_and_changes_nothing(start, tmp_path):
    (source := tmp_path / "a.conllu").write_text(TREEBANK)
    user = start(source)
    sentence = user.current
    with user.answering(read_message("is in the multiword token")):
        user.press("F7")

    def empty(dialog):
        fill_in(word="")(dialog)
        assert dialog.fault.text() == "⚠ A word cannot be empty."
        dialog.reject()

    with user.answering(empty):
        user.press("F5")
    assert user.current is sentence
    assert not user.page.session.timer.paused


def test_the_model_goes_on_tagging_after_a_repair(make_desk):
    desk = make_desk([*TAGGED, "thetide turns ."], "default", existing_tags="confirmed")
    desk.runner.finish_all()
    desk.session.repairs.split_word(3)
    assert desk.current.tags == ("DET", "NOUN", "VERB", "PUNCT")


@pytest.mark.parametrize(
    "change",
    [
        lambda session: session.repairs.split_word(1),
        lambda session: session.tagset_edits.edit_tag("DET", Tag("D")),
        lambda session: (session.review(1), session.repairs.join_sentences()),
    ],
)
def test_an_open_sentence_that_somebody_else_has_changed_is_opened_afresh(make_desk, change):
    desk = make_desk(TAGGED)
    desk.editor.confirm()
    desk.editor.move_to(1)
    desk.editor.choose("X")
    desk.session.save()
    desk.restart("second")
    change(desk.session)
    desk.restart("first")
    desk.current.cursor = 1
    while None in desk.current.tags:
        desk.editor.choose("SYM")
    sentence_id = desk.current.sentence.id
    desk.editor.confirm()
    assert None not in desk.store.sentence(sentence_id).tags
    while desk.session.history.replay(Action.UNDO):
        desk.session.advance()


def test_a_repair_is_not_undone_over_somebody_elses_work(make_desk):
    desk = make_desk(TAGGED)
    desk.session.repairs.split_word(1)
    desk.restart("second")
    desk.editor.choose("X")
    desk.session.save()
    desk.restart("first")
    before = desk.exported()
    desk.editor.undo()
    assert "somebody else has changed that sentence" in desk.editor.message
    desk.editor.undo()
    assert (desk.editor.message, desk.exported()) == ("Nothing to undo.", before)


@pytest.mark.parametrize("change", ["split_sentence", "join_sentences"])
def test_undo_leaves_no_gap_in_a_sentence_that_somebody_else_has_repaired(make_desk, change):
    desk = make_desk(TAGGED)
    desk.finish()
    desk.finish()
    desk.restart("second")
    desk.session.review(2 if change == "split_sentence" else 1, 2)
    getattr(desk.session.repairs, change)()
    desk.restart("first")
    before = desk.exported()
    desk.editor.undo()
    assert "somebody else has changed" in desk.editor.message
    assert desk.exported() == before


@pytest.mark.parametrize(
    "interruption",
    [
        lambda desk: desk.session.repairs.edit_word("slow"),
        lambda desk: (desk.session.repairs.split_word(1), desk.editor.undo()),
        lambda desk: (desk.session.review(1), desk.editor.skip()),
    ],
)
def test_the_other_words_look_the_same_afterwards_though_the_model_is_newer(
    make_desk, interruption
):
    desk = make_desk([*TAGGED, UNTAGGED[1]], existing_tags="confirmed")
    desk.editor.accept()
    desk.editor.move_to(3)
    desk.session.edits.retag_words({Place(2, 1): "X"})
    desk.runner.finish_all()
    interruption(desk)
    assert (desk.current.tags[:3], desk.current.accepted) == (
        ("DET", "NOUN", "VERB"),
        {(0, Layer.UPOS)},
    )
    assert desk.current.cursor == 3


def test_the_rest_of_a_split_sentence_was_read_already_and_is_no_timing(make_desk):
    desk = make_desk(TAGGED)
    desk.editor.move_to(2)
    desk.session.repairs.split_sentence()
    for _ in range(3):
        desk.finish()
    assert [timing.length for timing in timings_of(desk.store, "first")] == [5]
