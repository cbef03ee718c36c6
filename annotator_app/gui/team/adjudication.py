"""The versions of each dispute side by side, to be decided from the keyboard."""

from functools import partial
from itertools import product
from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSplitter, QTabWidget, QVBoxLayout, QWidget

from annotator_app.errors import ConflictError, UserError
from annotator_app.gui.common.keys import Keymap
from annotator_app.gui.common.script import layout_direction, running, visible
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.undoable_dialog import UndoableDialog
from annotator_app.gui.common.value_text import in_brief
from annotator_app.gui.common.widgets import button, menu_text, plain_label, scaled
from annotator_app.gui.editing.value_dialog import ask_for_value
from annotator_app.gui.review.table import Column, Kind, ReviewTable, Row
from annotator_app.gui.team.grid import Grid
from annotator_app.project.records import Subject
from annotator_app.project.team.disputes import Dispute, Version
from annotator_app.session.session import Session

_MOST_VERSIONS: Final = 9
_MOST_WORDS: Final = 80
_LONGEST_TITLE: Final = 28
_WHERE: Final = (Column("No.", characters=7), Column("Kind", characters=13))
_OTHER: Final = {Subject.WORD: "Another &tag…", Subject.TAG: "Merge into another &tag…"}


class AdjudicationDialog(UndoableDialog):
    def __init__(self, parent: QWidget, session: Session, keymap: Keymap, font: QFont) -> None:
        super().__init__(parent, "Adjudicate", session, keymap)
        self._disputes: list[Dispute] = []
        self.open_list = ReviewTable(
            "Open disputes", [*_WHERE, Column("About", Kind.WORD), Column("Between")]
        )
        self.decided_list = ReviewTable(
            "Decisions",
            [
                *_WHERE,
                Column("About", Kind.WORD, 22),
                Column("Versions"),
                Column("Decision", characters=20),
                Column("By", characters=14),
                Column("When", characters=18),
            ],
        )
        for table in (self.open_list, self.decided_list):
            table.set_text_font(scaled(font, 0.85))
            table.setSelectionMode(ReviewTable.SelectionMode.SingleSelection)
        self.sentence, self.versions = plain_label(wrap=True), Grid("Versions")
        self.sentence.setFont(scaled(font, 1.4))
        self.versions.setFont(scaled(font, 1.1))
        self.versions.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.choices = [button("", partial(self._choose, n)) for n in range(_MOST_VERSIONS)]
        for n in range(_MOST_VERSIONS):
            # A held key would decide disputes that nobody has read.
            shortcut = QShortcut(QKeySequence(str(n + 1)), self.open_list, autoRepeat=False)
            shortcut.activated.connect(partial(self._choose, n))
        self.other = button("", partial(self.change, self._choose_other))
        self.tabs = QTabWidget()
        self.tabs.addTab(self._side_by_side([*self.choices, self.other]), "")
        self.tabs.addTab(self.decided_list, "")
        self.body.insertWidget(0, self.tabs, 1)
        self.open_list.selectionModel().currentRowChanged.connect(self._compare)
        self.resize(parent.window().size() * 0.94)
        self.refresh()
        if self._disputes:
            self.remark.setText(f"Press a version's number. You decide as {session.annotator}.")

    def refresh(self) -> None:
        before = {dispute.name for dispute in self._disputes}
        self._disputes, decided = self.session.disputes.open(), self.session.disputes.decided()
        self.tabs.setTabText(0, f"&Open ({len(self._disputes):,})")
        self.tabs.setTabText(1, f"&Decided ({len(decided):,})")
        rows = [[d.sentence_number, d.kind, d.matter, ", ".join(d.authors)] for d in self._disputes]
        self.open_list.present(len(rows), lambda n: self._row(*rows[n]), keep_place=True)
        made = [[d.sentence_number, d.kind, *d[2:-1], d.when] for d in decided]
        self.decided_list.present(len(made), lambda n: self._row(*made[n]), keep_place=False)
        reopened = (n for n, dispute in enumerate(self._disputes) if dispute.name not in before)
        if (first := next(reopened, None)) is not None:
            self.open_list.selectRow(first)
        self.open_list.setFocus()
        self._compare()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._compare()  # Only now is it known how far to scroll.

    @property
    def _dispute(self) -> Dispute | None:
        row = self.open_list.currentIndex().row()
        return self._disputes[row] if 0 <= row < len(self._disputes) else None

    def _row(self, number: object, *cells: object) -> Row:
        texts = list(map(str, cells))
        right_to_left = self.session.settings.direction.is_right_to_left(texts[1:2])
        return Row([f"{number:,}" if number else "", *texts], right_to_left)

    def _compare(self) -> None:
        dispute = self._dispute
        versions = dispute.versions if dispute else ()
        for n, choice in enumerate(self.choices):
            choice.setVisible(n < len(versions))
        for n, (choice, version) in enumerate(zip(self.choices, versions, strict=False), 1):
            title = (
                in_brief(dispute.layer, version.title)
                if dispute and dispute.layer
                else version.title
            )
            cut = "…" * (len(title) > _LONGEST_TITLE)
            choice.setText(menu_text(f"\u200e{n}   {title[:_LONGEST_TITLE]}{cut}"))
        self.other.setText(_OTHER.get(dispute.subject, "") if dispute else "")
        self.other.setVisible(bool(self.other.text()))
        self.versions.setVisible(dispute is not None)
        if dispute is None:
            self.sentence.setText("Nothing is disputed.")
            return
        table = self.session.disputes.comparison(dispute, self._disputes)
        words = table.words
        right_to_left = self.session.settings.direction.is_right_to_left(words)
        self.sentence.setLayoutDirection(layout_direction(right_to_left))
        about_tag = f"The tag {dispute.matter} was added or changed in another copy."
        self.sentence.setText(running(words[:_MOST_WORDS], right_to_left) or about_tag)
        headings = [f"{n}   {version.holders}" for n, version in enumerate(versions, 1)]
        headings = ["", *headings, *table.further_headings]
        self.versions.present(headings, [list(map(visible, row)) for row in table.rows])
        self.versions.setColumnHidden(0, dispute.subject is Subject.TEXT)
        columns, doubt = range(len(headings)), colours(self.palette()).doubt
        self.versions.tint(product(table.also_disputed, columns), doubt)
        self.versions.stress(product(table.at_issue, columns), doubt)
        if item := self.versions.item(next(iter(table.at_issue), 0), 1):
            self.versions.scrollToItem(item, Grid.ScrollHint.PositionAtCenter)

    def _choose(self, n: int) -> None:
        if (dispute := self._dispute) and n < len(dispute.versions):
            self.change(partial(self._decide, dispute, dispute.versions[n]))

    def _choose_other(self) -> str | None:
        dispute, session = self._dispute, self.session
        layer = dispute and dispute.layer
        if dispute and layer and (tag := ask_for_value(self, "Find a tag", session, layer)):
            return self._decide(dispute, session.disputes.other_version(dispute, tag))
        return None

    def _decide(self, dispute: Dispute, version: Version) -> str:
        try:
            self.session.disputes.decide(dispute, version)
        except ConflictError as error:
            raise UserError(f"Cannot take that version: {error}.") from None
        return f"Decided on {running([version.title], right_to_left=False)}."

    def _side_by_side(self, buttons: list[QPushButton]) -> QWidget:
        layout, foot = QVBoxLayout(pane := QWidget()), QHBoxLayout()
        layout.setSpacing(12)
        layout.addWidget(self.sentence)
        layout.addWidget(self.versions, 1)
        layout.addLayout(foot)
        for widget in buttons:
            foot.addWidget(widget)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.open_list)
        splitter.addWidget(pane)
        splitter.setSizes([400, 600])
        return splitter
