"""The keys, and changing them."""

from collections.abc import Mapping
from typing import Final

from PySide6.QtWidgets import (
    QDialogButtonBox,
    QKeySequenceEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.keys import BINDINGS, Command, Keymap
from annotator_app.gui.common.widgets import button, plain_label, sentence_case
from annotator_app.session.proposal import N_ALTERNATIVES

_LEGEND: Final = (
    f"Letters type a tag, in any case, and 1–{N_ALTERNATIVES} pick an alternative. "
    "A tag's own key is set in Edit ▸ Tagset.\n"
    "?  doubtful      •  you changed it      »  tagged afresh      ~  unsure"
)


class KeysDialog(FormDialog):
    def __init__(self, parent: QWidget, keymap: Keymap, taken: Mapping[str, str]) -> None:
        """`taken` has the window's other keys, each with what it does."""
        super().__init__(parent, "Keys", "Close")
        self._keymap, self._taken = keymap, taken
        self.cancel.hide()
        self.commands = QTreeWidget(columnCount=2)
        self.commands.setRootIsDecorated(False)
        self.commands.setAlternatingRowColors(True)
        self.commands.setHeaderLabels(["Key", "What it does"])
        self.commands.setAccessibleName("Commands")
        self.commands.setColumnWidth(0, 140)
        for binding in BINDINGS.values():
            self.commands.addTopLevelItem(QTreeWidgetItem(["", binding.title.rstrip("…")]))
        self.commands.setCurrentIndex(self.commands.model().index(0, 0))
        self.body.insertWidget(0, self.commands, 1)
        self.body.insertWidget(1, plain_label(_LEGEND, quiet=True))
        action = QDialogButtonBox.ButtonRole.ActionRole
        self.buttons.addButton(button("&Change the key…", self._change), action)
        self.buttons.addButton(button("&Reset all", self._reset), action)
        self.resize(640, 600)
        self.commands.setFocus()
        self._fill()

    def _fill(self) -> None:
        for row, command in enumerate(BINDINGS):
            if item := self.commands.topLevelItem(row):
                item.setText(0, self._keymap.label(command))

    def _change(self) -> None:
        command = list(BINDINGS)[self.commands.currentIndex().row()]
        if (dialog := NewKeyDialog(self, self._keymap, command, self._taken)).ask():
            self._keymap.bind(command, dialog.key.keySequence().toString())
            self._fill()

    def _reset(self) -> None:
        self._keymap.reset()
        self._fill()


class NewKeyDialog(FormDialog):
    def __init__(
        self, parent: QWidget, keymap: Keymap, command: Command, taken: Mapping[str, str]
    ) -> None:
        super().__init__(parent, BINDINGS[command].title.rstrip("…"), "Use this key")
        self._keymap, self._command, self._taken = keymap, command, taken
        self.key, self.fault = QKeySequenceEdit(), plain_label(quiet=True, wrap=True)
        self.key.setMaximumSequenceLength(1)
        self.form.addRow("Press the new &key", self.key)
        self.form.addRow("", self.fault)
        self.go.setEnabled(False)
        self.key.keySequenceChanged.connect(self._check)
        self.key.setFocus()

    def _check(self) -> None:
        key = self.key.keySequence().toString()
        fault = self._keymap.fault_of(self._command, key)
        if key in self._taken:
            fault = f"{key} is taken: {self._taken[key]}"
        self.fault.setText(sentence_case(fault) if fault else "")
        self.go.setEnabled(not fault)
        if not fault:
            self.go.setFocus()
