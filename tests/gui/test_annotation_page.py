import sqlite3
import threading
from contextlib import closing

from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest

from annotator_app.corpus.layers import Layer
from annotator_app.gui.common.keys import Command
from annotator_app.project.store import Store
from annotator_app.session.completion import complete
from annotator_app.session.learning import learning_job
from tests.support.samples import TAGGED, UNTAGGED


def test_typing_completes_a_tag_and_enter_confirms(start):
    user = start()
    user.press("Right")
    user.type("pr")
    assert [chip.tag for chip in user.page.panel.choices.chips] == ["PRON", "PROPN"]
    user.press("Down", "Return")
    assert (user.current.sentence.name, user.current.tags[1]) == ("s0", "PROPN")
    assert [user.current.is_changed(word, Layer.UPOS) for word in range(3)] == [False, True, False]
    user.press("Return")
    assert user.current.sentence.name == "s1"
    assert user.window.status.progress.text() == "1 of 6 sentences confirmed"


def test_a_key_searches_the_tagset_once(start):
    user = start()
    complete.cache_clear()
    user.type("pr")
    assert complete.cache_info().misses == 2


def test_tab_stays_in_the_sentence_and_digits_pick(start):
    user = start([*TAGGED * 5, "the blorf left", "the zzz qqq ."], existing_tags="confirmed")
    user.await_model()
    user.press("Ctrl+K", "Tab")
    assert user.current.sentence.words[user.current.cursor] == "zzz"
    second = user.page.panel.choices.chips[1].tag
    user.type("2")
    user.press("Shift+Backtab")
    assert user.current.tags[1] == second
    assert user.window.focusWidget() is user.page


def test_a_held_enter_confirms_one_sentence(start):
    user = start()
    user.type("\r")
    user.type("\r\r\r", held=True)
    assert user.current.sentence.name == "s1"


def test_the_mouse_can_do_all_of_it(start):
    user = start(UNTAGGED[:1] * 2 + ["hm"])
    page, buttons = user.page, user.page.panel.buttons

    def click_in_palette(tag):
        item = page.tag_palette.item(page.session.tagset.index[tag], 1)
        user.click(page.tag_palette.viewport(), page.tag_palette.visualItemRect(item))

    for tag in ("DET", "NOUN", "NOUN", "ADV", "PUNCT"):
        click_in_palette(tag)
    user.click(page.view.viewport(), page.view.cell(2))
    click_in_palette("AUX")
    assert user.current.tags == ("DET", "NOUN", "AUX", "ADV", "PUNCT")
    user.click(buttons[Command.UNDO])
    assert user.current.tags[2] == "NOUN"
    user.click(buttons[Command.CONFIRM_ALL])
    assert not buttons[Command.CONFIRM_ALL].isVisible()
    user.await_model()
    user.click(buttons[Command.SKIP])
    offered = page.panel.choices.chips[2].tag
    user.click(page.panel.choices, page.panel.choices.areas()[2])
    assert user.current.tags == (offered,)
    user.click(buttons[Command.PAUSE])
    user.click(page.paused.action)
    user.click(buttons[Command.CONFIRM])
    assert page.done.isVisible()
    user.press("Return", "Left", "Ctrl+Z")
    assert page.view.isVisible()


def test_only_the_left_button_picks_a_tag(start):
    user = start()
    user.type("pr")
    bar = user.page.panel.choices
    for button, tag in ((Qt.MouseButton.RightButton, "DET"), (Qt.MouseButton.LeftButton, "PRON")):
        QTest.mouseClick(bar, button, pos=bar.areas()[0].center().toPoint())
        assert user.current.tags[0] == tag


def test_a_pause_hides_the_sentence_and_the_key_that_ends_it_does_nothing_else(start, clock):
    user = start()
    user.press("Ctrl+P")
    assert not user.page.view.isVisible()
    clock.wait(60)
    user.press("Return")
    assert user.page.view.isVisible()
    assert (user.current.sentence.name, user.current.stopwatch.active_seconds) == ("s0", 0)


def test_a_long_sentence_wraps_and_scrolls_with_the_cursor(start):
    user = start([" ".join(["word/X"] * 300)])
    view = user.page.view
    user.press("Right", "Down")
    assert view.cell(user.current.cursor).x() == view.cell(1).x()
    assert view.cell(user.current.cursor).y() > view.cell(1).y()
    user.press("End")
    assert view.cell(0).bottom() < 0
    for key in ("End", "Up", "Home", *["Down"] * 12):
        user.press(key)
        assert QRectF(view.viewport().rect()).contains(view.cell(user.current.cursor))
    assert view.verticalScrollBar().value() > 0


def test_right_to_left_text_starts_at_the_right(start):
    user = start(["יש 12 PDF כאן"])
    lefts = [user.page.view.cell(word).left() for word in range(4)]
    assert lefts == sorted(lefts, reverse=True)
    user.press("Left")
    assert user.current.cursor == 1


def test_a_tag_can_be_added_from_what_was_typed_and_markup_stays_text(start):
    user = start()
    user.type("<b>ж")
    assert "No tag matches “<b>ж”" in user.page.panel.guidance.text()
    assert user.page.panel.guidance.textFormat() is Qt.TextFormat.PlainText

    def describe(dialog):
        dialog.description.setText("<i>odd</i>")
        dialog.go.click()

    with user.answering(describe):
        user.press("Ctrl+T")
    assert user.current.tags[0] == "<B>Ж"
    assert "&lt;i&gt;odd" in user.page.tag_palette.item(17, 0).toolTip()


def test_edits_reach_the_file_unasked(start, qtbot):
    user = start()
    with qtbot.waitSignal(user.page.saved, timeout=30_000):
        user.type("x ")
    with Store.open(user.page.session.path) as store:
        assert next(store.batches())[0].tags[:2] == ("X", None)


def test_keys_work_while_the_worker_is_stuck(start, monkeypatch):
    release, threads = threading.Event(), set()

    def stuck(snapshot, learn=learning_job.learn, **options):
        threads.add(threading.current_thread())
        release.wait(60)
        return learn(snapshot, **options)

    monkeypatch.setattr(learning_job, "learn", stuck)
    user = start()
    user.press("Return", "Return", "Return")
    assert (user.current.sentence.name, user.window.status.model.text()) == ("s3", "Training…")
    release.set()
    user.await_model()
    assert user.window.status.model.text() == "Model up to date"
    assert threads
    assert threading.main_thread() not in threads


def test_a_failure_on_the_worker_shows_a_notice_and_work_goes_on(start, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(learning_job, "learn", lambda snapshot, **options: 1 / 0)
        user = start()
        user.await_model()
    assert user.window.notice.isVisible()
    assert "ZeroDivisionError" in user.window.notice.label.text()
    user.press("Return")
    user.await_model()
    assert user.current.sentence.name == "s1"
    assert not user.window.notice.isVisible()


def test_a_confirm_that_fails_says_why_and_can_be_repeated(start, qtbot):
    user = start()
    user.store.database.pragma("busy_timeout = 0")
    user.type("x ")
    with closing(sqlite3.connect(user.page.session.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        user.press("Return")
    assert "another program" in user.window.notice.label.text()
    assert (user.current.sentence.name, user.current.tags[0]) == ("s0", "X")
    user.press("Return")
    qtbot.waitUntil(user.window.notice.isHidden, timeout=30_000)
    assert user.current.sentence.name == "s1"


def test_an_autosave_that_fails_is_tried_again_unasked(start, qtbot):
    user = start()
    path = user.page.session.path
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with qtbot.waitSignal(user.page.failed, timeout=30_000):
            user.type("x ")
    qtbot.waitUntil(user.window.notice.isHidden, timeout=30_000)
    with Store.open(path) as store:
        assert next(store.batches())[0].tags[0] == "X"


def test_a_double_click_confirms_one_sentence(start):
    user = start()
    button = user.page.panel.buttons[Command.CONFIRM]
    centre = button.mapTo(user.window, button.rect().center())
    QTest.mouseDClick(user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=centre)
    assert user.current.sentence.name == "s1"


def test_the_first_model_is_offered_to_a_sentence_with_blanks_and_not_forced_on_it(start):
    user = start(UNTAGGED)
    user.type("det noun verb adv punct \rx ")
    user.await_model()
    assert user.current.tags == ("X", None, None, None, "PUNCT")
    assert user.page.panel.buttons[Command.RETAG].isVisible()
    user.press("Ctrl+R")
    assert (user.current.sentence.name, user.current.tags[0]) == ("s1", "X")
    assert None not in user.current.tags
    assert not user.page.panel.buttons[Command.RETAG].isVisible()
