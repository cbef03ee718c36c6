"""Keys as Qt's Cocoa plugin delivers them."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication

from annotator_app.gui.common.keys import Command, Keymap, fallback_text, typed_text

OPTION, COMMAND = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ControlModifier


@pytest.mark.parametrize(
    ("platform", "held", "expected"),
    [
        ("darwin", OPTION, "|"),
        ("darwin", OPTION | Qt.KeyboardModifier.ShiftModifier, "|"),
        ("darwin", OPTION | COMMAND, ""),
        ("win32", OPTION | COMMAND, "|"),
        ("linux", OPTION, ""),
    ],
)
def test_option_types_its_character_and_never_the_digit_on_its_key(
    qapp, monkeypatch, platform, held, expected
):
    event = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_7, held, 8, 26, 0, "|")
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        texts = typed_text(event), fallback_text(event)
    assert texts == (expected, "")


def test_a_command_cannot_take_a_character_that_option_types(qapp, monkeypatch):
    keymap = Keymap({})
    assert keymap.fault_of(Command.SKIP, "Alt+L") is None
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "darwin")
        faults = [keymap.fault_of(Command.SKIP, key) for key in ("Alt+Shift+L", "Ctrl+Alt+L")]
    assert faults == ["Alt+Shift+L types a tag, so hold ⌘ with it", None]


def test_no_text_in_the_menu_bar_can_become_a_native_shortcut(start):
    texts = [action.text() for action in start().window.findChildren(QAction)]
    assert "Confirm  (Enter)" in texts
    assert not [text for text in texts if "\t" in text]


def test_the_page_claims_its_own_keys_before_a_menu_can(start):
    """Cocoa asks the focused widget so, and otherwise fires the item, also for a held key."""
    user = start()

    def is_claimed(key, held=Qt.KeyboardModifier.NoModifier):
        (event := QKeyEvent(QEvent.Type.ShortcutOverride, key, held)).ignore()
        user.page.event(event)
        return event.isAccepted()

    assert QApplication.focusWidget() is user.page
    assert is_claimed(Qt.Key.Key_Return)
    assert is_claimed(Qt.Key.Key_Return, COMMAND)
    assert is_claimed(Qt.Key.Key_K, COMMAND)
    assert not is_claimed(Qt.Key.Key_O, COMMAND)
