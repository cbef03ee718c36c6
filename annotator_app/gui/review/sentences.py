"""All sentences, or those of a status, an annotator, a flag or a file."""

from typing import Final

from PySide6.QtWidgets import QComboBox

from annotator_app.errors import UserError
from annotator_app.gui.common.script import running
from annotator_app.gui.common.undoable_dialog import Change
from annotator_app.gui.common.widgets import Choice
from annotator_app.gui.review.flag_dialog import FlagDialog
from annotator_app.gui.review.pane import Pane
from annotator_app.gui.review.table import Column, Kind, Row
from annotator_app.project.browsing import Attention, Filter
from annotator_app.project.records import Status
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.session import Session
from annotator_app.wording import counted

_COLUMNS: Final = (
    Column("No.", characters=8),
    Column("Sentence", Kind.TEXT),
    Column("Status", characters=11),
    Column("Tagged by", characters=13),
    Column("Flag", characters=22),
    Column("File", characters=16),
)
_MOST_WORDS: Final = 50
_ATTENTION: Final[dict[Attention | None, str]] = {
    None: "Any",
    Attention.FLAGGED: "Flagged",
    Attention.UNSURE: "With unsure words",
    Attention.EITHER: "Either",
}


class SentencesPane(Pane):
    def __init__(self, session: Session, change: Change) -> None:
        super().__init__("Sentences", _COLUMNS, session, change)
        self._ids: list[int] = []
        names, files = session.corpus.annotators(), session.corpus.sources()
        self.status = Choice[Status | None]({None: "Any", **{s: s.capitalize() for s in Status}})
        self.annotator = Choice[str | None]({None: "Anybody", **{name: name for name in names}})
        self.attention = Choice(_ATTENTION)
        self.file = Choice[int | None]({None: "All", **{n: f.name for n, f in enumerate(files)}})
        filters: list[QComboBox] = [self.status, self.annotator, self.attention, self.file]
        for label, choice in zip(("&Status", "&Annotator", "Fla&g", "&File"), filters, strict=True):
            self._add_field(label, choice, 1)
            choice.setMinimumWidth(90)
            choice.currentIndexChanged.connect(lambda: self._list(keep_place=False))
        self._add_button("Flag with a &note…", self._flag)
        self._add_button("E&xclude", self._exclude)
        self._add_button("&Restore", self._restore)
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self._list(keep_place=True)

    def _list(self, *, keep_place: bool) -> None:
        corpus, file = self._session.corpus, self.file.value()
        try:
            wanted = Filter(
                status=self.status.value(),
                annotator=self.annotator.value(),
                attention=self.attention.value(),
                positions=None if file is None else corpus.sources()[file].positions,
            )
            self._ids = corpus.sentence_ids(wanted)
            self.count.setText(counted(len(self._ids), "sentence"))
        except UserError as error:
            self._ids = []
            self.count.setText(f"⚠ {error}")
        self.table.present(len(self._ids), self._row, keep_place=keep_place)

    def _row(self, row: int) -> Row:
        session = self._session
        try:
            sentence = session.corpus.sentence(self._ids[row])
            file, annotators = session.corpus.credits_of(sentence.id)
        except UserError as error:
            return Row(["", f"⚠ {error}", "", "", "", ""], right_to_left=False)
        right_to_left = session.settings.direction.is_right_to_left(sentence.words)
        flag = "" if sentence.flag is None else f"⚑ {sentence.flag}"
        unsure = f"~ {n_unsure} unsure" if (n_unsure := sum(sentence.unsure)) else ""
        cells = [
            f"{session.corpus.index_of(sentence.id) + 1:,}",
            running(sentence.words[:_MOST_WORDS], right_to_left),
            sentence.status.capitalize(),
            ", ".join(annotators),
            f"{flag} {unsure}".strip(),
            file,
        ]
        return Row(cells, right_to_left)

    def _place(self, row: int) -> Place:
        unsure = self._session.corpus.sentence(self._ids[row]).unsure
        return Place(self._ids[row], unsure.index(True) if any(unsure) else 0)

    def _flag(self, rows: list[int]) -> str | None:
        if len(rows) > 1:
            return "Select one sentence to flag."
        sentence = self._session.corpus.sentence(self._ids[rows[0]])
        if (dialog := FlagDialog(self, sentence.flag)).ask():
            self._session.edits.flag(sentence.id, dialog.flag())
        return None

    def _exclude(self, rows: list[int]) -> str:
        self._session.edits.exclude([self._ids[row] for row in rows])
        return f"Excluded {counted(len(rows), 'sentence')}."

    def _restore(self, rows: list[int]) -> str:
        n_restored = self._session.edits.restore([self._ids[row] for row in rows])
        return f"Restored {counted(n_restored, 'sentence')}."
