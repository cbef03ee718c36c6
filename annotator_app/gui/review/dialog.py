"""The review window."""

from enum import IntEnum

from PySide6.QtGui import QFont, QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from annotator_app.corpus.layers import Layer
from annotator_app.gui.common.keys import Command, Keymap
from annotator_app.gui.common.undoable_dialog import UndoableDialog
from annotator_app.gui.common.worker import Worker
from annotator_app.gui.review.concordance import ConcordancePane
from annotator_app.gui.review.sentences import SentencesPane
from annotator_app.gui.review.slips import SlipsPane
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.session import Session


class Tab(IntEnum):
    SENTENCES = 0
    CONCORDANCE = 1
    SLIPS = 2


class ReviewDialog(UndoableDialog):
    def __init__(self, parent: QWidget, session: Session, keymap: Keymap, worker: Worker) -> None:
        super().__init__(parent, "Review", session, keymap)
        self._chosen: Place | None = None
        self._panes = self.sentences, self.concordance, self.slips = (
            SentencesPane(session, self.change),
            ConcordancePane(session, self.change),
            SlipsPane(session, self.change, worker),
        )
        self.tabs = QTabWidget()
        for tab, pane in zip(Tab, self._panes, strict=True):
            command = Command[tab.name]
            self.tabs.addTab(pane, f"{pane.name}  ({keymap.label(command)})")
            pane.chosen.connect(self._choose)
            shortcut = QShortcut(QKeySequence(keymap.keys(command)[0]), self)
            shortcut.activated.connect(lambda tab=tab: self._turn_to(tab))
        self.tabs.currentChanged.connect(self.refresh)
        self.body.insertWidget(0, self.tabs, 1)
        self.resize(parent.window().size() * 0.94)

    def visit(self, tab: Tab, font: QFont) -> Place | None:
        """Show it until it is closed, and return what is to be opened."""
        for pane in self._panes:
            pane.table.set_text_font(font)
        current, self._chosen = self.session.current, None
        # From a sentence that was opened here, one comes back to the same lists.
        if not (current and current.is_under_review):
            self.slips.forget_if_old()
            if current and tab is Tab.CONCORDANCE:
                self.concordance.look_up(current.sentence.words[current.cursor], current.layer)
        self.remark.clear()
        if self.tabs.currentIndex() == tab:
            self.refresh()
        self._turn_to(tab)
        self.run(self.session.timer.touch)
        self.slips.stop()
        return self._chosen

    @property
    def layer(self) -> Layer | None:
        """That which the list on show is about."""
        pane = self._panes[self.tabs.currentIndex()]
        return None if pane is self.sentences else pane.layer.value()

    def refresh(self) -> None:
        self._panes[self.tabs.currentIndex()].refresh()

    def _turn_to(self, tab: Tab) -> None:
        self.tabs.setCurrentIndex(tab)
        self._panes[tab].setFocus()
        if tab is Tab.CONCORDANCE:
            self.concordance.word.selectAll()

    def _choose(self, place: Place) -> None:
        self._chosen = Place(*place)
        self.accept()
