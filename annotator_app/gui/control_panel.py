"""Under the sentence: the tags on offer, a line of guidance, the keys and the buttons."""

from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from annotator_app.gui.choice_bar import ChoiceBar
from annotator_app.gui.keys import BINDINGS, Command, Perform
from annotator_app.gui.widgets import plain_label
from annotator_app.session.editor import Editor
from annotator_app.session.open_sentence import OpenSentence
from annotator_app.session.proposal import N_ALTERNATIVES

_KEYS: Final = (
    ("← →", "move"),
    ("Tab", "next doubtful (?)"),
    ("a–z", "type a tag"),
    (f"1–{N_ALTERNATIVES}", "pick"),
    ("Space", "accept"),
    ("F1", "all keys"),
)
_BUTTONS: Final = {
    Command.UNDO: "Undo",
    Command.SKIP: "Skip",
    Command.PAUSE: "Pause",
    Command.RETAG: "Fill in the model's tags",
    Command.CONFIRM_ALL: "Confirm all",
    Command.CONFIRM: "Confirm",
}


class _CommandButton(QPushButton):
    def __init__(self, command: Command, perform: Perform) -> None:
        super().__init__(_with_key(_BUTTONS[command], command))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(lambda: perform(command))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would act on a sentence that has not been read."""


class ControlPanel(QWidget):
    def __init__(self, perform: Perform) -> None:
        super().__init__()
        self.choices, self.guidance = ChoiceBar(), plain_label()
        self.buttons = {command: _CommandButton(command, perform) for command in _BUTTONS}
        self.buttons[Command.CONFIRM].setDefault(True)
        self._counted: OpenSentence | None = None
        keys = QLabel(" &nbsp;&nbsp;&nbsp; ".join(f"<b>{key}</b> {use}" for key, use in _KEYS))
        keys.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        for label in (self.guidance, keys):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row = QHBoxLayout()
        for command, widget in self.buttons.items():
            if command is Command.RETAG:
                row.addStretch()
            row.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(28, 12, 28, 8)
        layout.setSpacing(9)
        layout.addWidget(self.choices)
        layout.addWidget(self.guidance)
        layout.addLayout(row)
        layout.addWidget(keys)

    def present(self, editor: Editor, sentence: OpenSentence | None) -> None:
        self.choices.present(editor, sentence)
        self.guidance.setText(editor.message or (_guidance(editor) if sentence else ""))
        for command in (Command.SKIP, Command.PAUSE, Command.CONFIRM):
            self.buttons[command].setEnabled(sentence is not None)
        # A sentence that was opened before the first model was ready never changes by itself.
        has_blanks = sentence is not None and None in sentence.tags
        self.buttons[Command.RETAG].setVisible(has_blanks and editor.session.loop.model is not None)
        if sentence is None or sentence is not self._counted:
            self._counted = sentence
            n_duplicates = len(editor.session.pending_duplicates()) if sentence else 0
            confirm_all = self.buttons[Command.CONFIRM_ALL]
            confirm_all.setText(
                _with_key(f"Confirm all {n_duplicates + 1} copies", Command.CONFIRM_ALL)
            )
            confirm_all.setVisible(n_duplicates > 0)


def _with_key(title: str, command: Command) -> str:
    return f" {title}  ({BINDINGS.get(command, BINDINGS[Command.ENTER]).label}) "


def _guidance(editor: Editor) -> str:
    if tag := editor.tag_in_view():
        description = editor.session.loop.tagset.descriptions.get(tag)
        return f"{tag} — {description}" if description else tag
    if editor.typed is not None:
        add_tag = BINDINGS[Command.ADD_TAG].label
        return (
            f"No tag matches “{editor.typed}”. Esc clears it, and {add_tag} adds it as a new tag."
        )
    return "Type the first letters of a tag and press Space, or click one in the list."
