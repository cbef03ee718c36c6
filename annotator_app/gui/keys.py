"""The keys of the annotation view, as data. Menus, buttons and the help are made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence


class Command(Enum):
    LEFT = auto()
    RIGHT = auto()
    UP = auto()
    DOWN = auto()
    FIRST = auto()
    LAST = auto()
    NEXT_DOUBT = auto()
    PREVIOUS_DOUBT = auto()
    ACCEPT = auto()
    ERASE = auto()
    CANCEL = auto()
    BROWSE = auto()
    ENTER = auto()
    CONFIRM = auto()
    CONFIRM_ALL = auto()
    SKIP = auto()
    RETAG = auto()
    PAUSE = auto()
    UNDO = auto()
    REDO = auto()
    ADD_TAG = auto()


@dataclass(frozen=True)
class Binding:
    title: str
    keys: tuple[str, ...]
    repeats: bool = False
    """Whether a held key goes on acting. A held Enter would confirm unread sentences."""

    @property
    def label(self) -> str:
        """The first key, as this system writes it."""
        native = QKeySequence(self.keys[0]).toString(QKeySequence.SequenceFormat.NativeText)
        return native.replace("Return", "Enter")


BINDINGS: Final = {
    Command.LEFT: Binding("Word to the left", ("Left",), repeats=True),
    Command.RIGHT: Binding("Word to the right", ("Right",), repeats=True),
    Command.UP: Binding("Line above, or the previous completion", ("Up",), repeats=True),
    Command.DOWN: Binding("Line below, or the next completion", ("Down",), repeats=True),
    Command.FIRST: Binding("First word", ("Home",)),
    Command.LAST: Binding("Last word", ("End",)),
    Command.NEXT_DOUBT: Binding("Next doubtful word", ("Tab",), repeats=True),
    Command.PREVIOUS_DOUBT: Binding(
        "Previous doubtful word", ("Shift+Tab", "Shift+Backtab", "Backtab"), repeats=True
    ),
    Command.ACCEPT: Binding("Accept the tag and move on", ("Space", "Shift+Space"), repeats=True),
    Command.ERASE: Binding(
        "Erase a typed character", ("Backspace", "Shift+Backspace"), repeats=True
    ),
    Command.CANCEL: Binding("Stop typing", ("Esc",)),
    Command.BROWSE: Binding("Start typing, for a tag that begins with a digit", ("F2",)),
    Command.ENTER: Binding(
        "Confirm the sentence, or accept the tag being typed", ("Return", "Enter")
    ),
    Command.CONFIRM_ALL: Binding("Confirm with its duplicates", ("Ctrl+Return", "Ctrl+Enter")),
    Command.SKIP: Binding("Skip the sentence", ("Ctrl+K",)),
    Command.RETAG: Binding("Fill in the model's tags", ("Ctrl+R",)),
    Command.PAUSE: Binding("Pause", ("Ctrl+P",)),
    Command.UNDO: Binding("Undo", ("Ctrl+Z",)),
    Command.REDO: Binding("Redo", ("Ctrl+Shift+Z", "Ctrl+Y")),
    Command.ADD_TAG: Binding("Add a tag…", ("Ctrl+T",)),
}

Perform = Callable[[Command], None]

_COMMAND_OF_KEY: Final = {key: name for name, binding in BINDINGS.items() for key in binding.keys}


def command_for(event: QKeyEvent) -> Command | None:
    modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    sequence = QKeySequence(QKeyCombination(modifiers, event.keyCombination().key()))
    return _COMMAND_OF_KEY.get(sequence.toString())


def typed_text(event: QKeyEvent) -> str:
    """The character that a key types, if any."""
    held = event.modifiers()
    control = bool(held & Qt.KeyboardModifier.ControlModifier)
    alt = bool(held & Qt.KeyboardModifier.AltModifier)
    # Windows reports AltGr as both. Alt alone opens a menu, unless it composes a character.
    is_command = (control and not alt) or (alt and not control and event.text().isascii())
    return event.text() if event.text().isprintable() and not is_command else ""
