"""Typing tags through an input method or dead keys, in either of Unicode's forms."""

from itertools import product
from unicodedata import normalize

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethod, QInputMethodEvent, QInputMethodQueryEvent
from PySide6.QtWidgets import QApplication

from annotator_app.corpus.tags.tagset import Tag
from annotator_app.gui.common.keys import Command
from tests.support.driver import close

FORMS = list(product(["NFC", "NFD"], repeat=2))
SENTENCES = ["a/X b/X c/X", "d/名詞 e/動詞"]


def compose(user, preedit="", commit="", replacing=0):
    (event := QInputMethodEvent(preedit, [])).setCommitString(commit, -replacing, replacing)
    QApplication.sendEvent(user.page, event)


def ask(user, query):
    QApplication.sendEvent(user.page, event := QInputMethodQueryEvent(query))
    return event.value(query)


def test_a_composition_is_shown_and_is_typed_once_it_is_committed(start):
    user = start(SENTENCES)
    assert ask(user, Qt.InputMethodQuery.ImEnabled)
    compose(user, "めい")
    assert (user.page.view.looks[0].text, user.page.editor.typed) == ("めい|", None)
    compose(user, "し", commit="名")
    assert (user.page.view.looks[0].text, user.page.editor.typed) == ("名し|", "名")
    compose(user, commit="詞")
    user.press("Space")
    compose(user, commit="動\u3000")
    assert (user.current.tags, user.current.cursor) == (("名詞", "動詞", "X"), 2)


def test_an_input_method_may_replace_what_it_has_typed(start):
    user = start(SENTENCES)
    user.type("ne")
    compose(user, commit="é", replacing=1)
    assert ask(user, Qt.InputMethodQuery.ImSurroundingText) == "né"


def test_committed_keys_digits_and_other_layouts_act_as_pressed_ones(start):
    user = start()
    user.press("Return")
    user.await_model()
    user.press("Return")
    user.page.session.tagset_edits.add_tag(Tag("OWN", key="é"))
    second = user.current.alternatives[1][0]
    for text in ("２", "e\u0301", "ф", "в", "м", " "):
        compose(user, commit=text)
    assert user.current.sentence.tags[:3] == (*second, "OWN", "ADV")


def test_the_candidate_window_is_told_where_the_word_is(start):
    user = start(SENTENCES)
    view = user.page.view
    for word in range(3):
        place = ask(user, Qt.InputMethodQuery.ImCursorRectangle)
        in_view = place.translated(-view.viewport().mapTo(user.page, QPoint()))
        assert in_view == view.cell(word).toAlignedRect()
        user.press("Right")


def open_dialog(user, key):
    with user.answering(close):
        user.press(key)


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda user: user.press("Ctrl+P", "Ctrl+P"),
        lambda user: user.click(user.page.panel.buttons[Command.SKIP]),
        lambda user: user.click(user.page.view.viewport(), user.page.view.cell(1)),
        lambda user: open_dialog(user, "F3"),
        lambda user: open_dialog(user, "Ctrl+,"),
        lambda user: user.page.clearFocus(),
    ],
)
def test_no_composition_is_left_hanging(start, monkeypatch, interrupt):
    user, pending = start(SENTENCES), ["動"]

    def reset(_):
        """Some systems commit what they are told to drop."""
        if pending:
            compose(user, commit=pending.pop())

    compose(user, "動")
    monkeypatch.setattr(QInputMethod, "reset", reset)
    interrupt(user)
    assert (pending, user.page.editor.typed) == ([], None)
    assert not any("|" in look.text for look in user.page.view.looks)
    assert not any(user.store.sentence(1).tags + user.current.sentence.tags)


def test_enter_does_not_confirm_behind_a_composition(start):
    user = start(SENTENCES)
    compose(user, "めい")
    user.press("Return")
    assert (user.current.sentence.name, user.page.view.looks[0].tag) == ("s0", "X")


def test_a_paused_page_takes_no_composition(start):
    user = start(SENTENCES)
    user.press("Ctrl+P")
    assert not ask(user, Qt.InputMethodQuery.ImEnabled)
    compose(user, commit="名")
    assert (user.page.session.timer.paused, user.page.editor.typed) == (True, None)
    user.press("Space")
    assert ask(user, Qt.InputMethodQuery.ImEnabled)


@pytest.mark.parametrize(("stored", "typed"), FORMS)
def test_completion_takes_both_forms_as_one_and_keeps_the_stored_one(desk, stored, typed):
    name = normalize(stored, "ÉTÉ")
    desk.session.tagset_edits.add_tag(Tag(f"{name}S"))
    desk.session.tagset_edits.add_tag(Tag(name, normalize(stored, "saison sèche")))
    for text in ("été", "sèc"):
        for character in normalize(typed, text):
            desk.editor.type(character)
        desk.editor.accept()
    desk.session.save()
    assert desk.exported()[0]["tags"][:2] == [name, name]


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
def test_a_bare_letter_offers_its_own_tags_before_accented_ones(make_desk, stored):
    desk = make_desk([normalize(stored, "a/ÉA b/EB")], tagset=None)
    desk.editor.type("e")
    assert desk.editor.completions() == ["EB", normalize(stored, "ÉA")]


@pytest.mark.parametrize(("stored", "typed"), FORMS)
def test_a_tag_is_found_in_either_form(start, stored, typed):
    name = normalize(stored, "ÉTÉ")
    user = start(["a/X b/X", f"c/{name}"])

    def find(dialog):
        dialog.tags.search.setText(normalize(typed, "été"))
        assert dialog.tags.topLevelItemCount() == 1
        dialog.accept()

    with user.answering(find):
        user.press("F3")
    assert user.current.tags[0] == name


def test_the_concordances_filter_finds_a_decomposed_tag_by_its_first_letter(start):
    user = start(["a/X", "a/E\u0301TE\u0301"])

    def filter_by_tag(dialog):
        dialog.concordance.tag.view().keyboardSearch("é")
        assert dialog.concordance.tag.view().currentIndex().data() == "ÉTÉ"
        dialog.reject()

    with user.answering(filter_by_tag):
        user.press("Ctrl+F")
