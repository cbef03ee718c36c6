"""A look at corpus files before they are imported, into a new project or the open one."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Final

from platformdirs import user_documents_path
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QWidget,
)

from annotator_app.corpus.reading import READERS, Document, read_documents, tag_counts
from annotator_app.corpus.sentence import Column
from annotator_app.corpus.tagset import BUILT_IN, Tagset, load_tagset, tagset_for
from annotator_app.corpus.writing import PROJECT_SUFFIX
from annotator_app.errors import UserError
from annotator_app.gui.dialogs import FormDialog
from annotator_app.gui.import_preview import ImportPreview
from annotator_app.gui.tasks import Task, TaskBar
from annotator_app.gui.widgets import Choice, button, plain_label
from annotator_app.gui.worker import Worker
from annotator_app.project.importing import ExistingTags, Import, refuse_existing

_ENCODINGS: Final = (
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1255",
    "cp1256",
    "gb18030",
)
_AUTOMATIC: Final = "Automatic"


class ImportDialog(FormDialog):
    """The files are read on the worker, and read again when the format or encoding changes."""

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        paths: Sequence[Path],
        column: Column,
        tagset: Tagset,
        *,
        verb: str = "Import",
    ) -> None:
        super().__init__(parent, f"Import {', '.join(path.name for path in paths)}", verb)
        self._worker, self._paths, self._column, self._tagset = worker, paths, column, tagset
        self._reading: Task[list[Document]] | None = None
        self._documents: list[Document] = []
        titles: dict[str | None, str] = {name: reader.title for name, reader in READERS.items()}
        self.file_format = Choice({None: _AUTOMATIC, **titles})
        self.encoding = QComboBox(editable=True)
        self.encoding.addItems([_AUTOMATIC, *_ENCODINGS])
        self.existing_tags = Choice(
            {
                ExistingTags.SUGGESTIONS: "Suggestions: show them for correction",
                ExistingTags.CONFIRMED: "Confirmed: trust them and train on them",
                ExistingTags.IGNORE: "Ignore them",
            }
        )
        self.preview = ImportPreview()
        self.summary, self.warning = plain_label(wrap=True), plain_label(wrap=True)
        self._bar = TaskBar()
        self.form.addRow("&Format", self.file_format)
        self.form.addRow("&Encoding", self.encoding)
        self.form.addRow("E&xisting tags", self.existing_tags)
        for place, widget in enumerate((self.preview, self._bar, self.summary, self.warning), 1):
            self.body.insertWidget(place, widget, stretch=widget is self.preview)
        self.resize(780, 600)
        self.file_format.setFocus()
        self.file_format.currentIndexChanged.connect(self._read)
        self.encoding.currentTextChanged.connect(self._read)
        self.existing_tags.currentIndexChanged.connect(self._present)
        self._read()

    def imported(self) -> Import:
        return Import(self._documents, self.column(), self.existing_tags.value())

    def column(self) -> Column:
        return self._column

    def tagset(self) -> Tagset:
        return self._tagset

    def done(self, result: int) -> None:
        self._stop_reading()
        super().done(result)

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading.cancelled = True

    def _read(self) -> None:
        self._stop_reading()
        encoding = self.encoding.currentText().strip()
        options = (self.file_format.value(), None if encoding == _AUTOMATIC else encoding)
        self._reading = task = Task(partial(read_documents, self._paths, *options))
        self._documents = []
        self.go.setEnabled(False)
        self.preview.present([])
        self.summary.setText("Reading…")
        self._warn([])
        self._bar.follow(task)
        self._worker.submit(task, partial(self._receive, task))

    def _receive(self, task: Task[list[Document]], outcome: list[Document] | Exception) -> None:
        if task.cancelled:
            return
        self._bar.finish()
        if isinstance(outcome, Exception):
            self.summary.setText("Nothing can be imported yet.")
            self._warn([str(outcome)])
            if not isinstance(outcome, UserError):
                raise outcome
            return
        self._documents = outcome
        self._on_read()
        self._present()
        self.go.setEnabled(True)

    def _on_read(self) -> None:
        """For a subclass to adapt its fields to what was read."""

    def _found(self) -> Counter[str]:
        return tag_counts(self._documents, self.column())

    def _present(self) -> None:
        if not self._documents:
            return
        imported, found = self.imported(), self._found()
        shows_tags = imported.existing_tags is not ExistingTags.IGNORE
        self.form.setRowVisible(self.existing_tags, bool(found))
        self.preview.present(self._documents[0].sentences, imported.column if shows_tags else None)
        formats = ", ".join(dict.fromkeys(READERS[d.format].title for d in self._documents))
        tags = f"{len(found):,} different {imported.column} tags" if found else "no tags"
        self.summary.setText(f"{formats}: {imported.size()}, {tags}.")
        self._warn(imported.warnings(self.tagset()))

    def _warn(self, warnings: Sequence[str]) -> None:
        self.warning.setText("\n".join(f"⚠ {warning}" for warning in warnings))
        self.warning.setVisible(bool(warnings))


class NewProjectDialog(ImportDialog):
    def __init__(
        self, parent: QWidget, worker: Worker, paths: Sequence[Path], annotator: str
    ) -> None:
        super().__init__(parent, worker, paths, Column.UPOS, Tagset({}), verb="Create project")
        self.setWindowTitle(f"New project from {', '.join(path.name for path in paths)}")
        self.tag_column = Choice(
            {Column.UPOS: "UPOS: universal tags", Column.XPOS: "XPOS: the language's own tags"}
        )
        built_in: dict[Tagset | None, str] = {
            load_tagset(name): title for name, title in BUILT_IN.items()
        }
        self.tagsets = Choice({None: _AUTOMATIC, **built_in})
        self.location = QLineEdit(str(_free_name_for(paths[0])))
        self.form.insertRow(2, "Tag &column", self.tag_column)
        self.form.addRow("Tagset", _with_button(self.tagsets, "From a file…", self._load_tagset))
        self.form.addRow("Save as", _with_button(self.location, "Choose…", self._choose_location))
        self.annotator = QLineEdit(annotator)
        self.form.addRow("Your &name", self.annotator)
        self.setTabOrder(self.encoding, self.tag_column)
        self.tag_column.currentIndexChanged.connect(self._present)
        self.tagsets.currentIndexChanged.connect(self._present)

    def column(self) -> Column:
        return self.tag_column.value()

    def tagset(self) -> Tagset:
        return self.tagsets.value() or tagset_for(self._found())[1]

    def path(self) -> Path:
        text = os.path.expanduser(self.location.text().strip())  # noqa: PTH111 - it never raises
        return Path(text if text.endswith(PROJECT_SUFFIX) else text + PROJECT_SUFFIX)

    def accept(self) -> None:
        try:
            if not self.location.text().strip():
                raise UserError("The project needs a name to be saved as.")
            refuse_existing(self.path())
        except UserError as error:
            self._warn([str(error)])
        else:
            super().accept()

    def _on_read(self) -> None:
        if not self._found() and tag_counts(self._documents, self.column().other):
            self.tag_column.select(self.column().other)

    def _present(self) -> None:
        self.tagsets.setItemText(0, f"{_AUTOMATIC}: {tagset_for(self._found())[0]}")
        super()._present()

    def _load_tagset(self) -> None:
        title = "Tagset: a tag a line, with a tab before its description"
        if name := QFileDialog.getOpenFileName(self, title, str(self._paths[0].parent))[0]:
            try:
                tagset = load_tagset(name)
            except UserError as error:
                self._warn([str(error)])
            else:
                self.tagsets.add(tagset, f"{Path(name).name} ({len(tagset):,} tags)")
                self.tagsets.select(tagset)

    def _choose_location(self) -> None:
        name, _ = QFileDialog.getSaveFileName(
            self,
            "Save the project as",
            self.location.text(),
            f"Projects (*{PROJECT_SUFFIX})",
            options=QFileDialog.Option.DontConfirmOverwrite,
        )
        if name:
            self.location.setText(name)


def _free_name_for(source: Path) -> Path:
    folder = source.resolve().parent
    folder = folder if os.access(folder, os.W_OK) else user_documents_path()
    names = (f"{source.stem}{f'-{n}' if n > 1 else ''}{PROJECT_SUFFIX}" for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def _with_button(field: QWidget, text: str, on_click: Callable[[], None]) -> QHBoxLayout:
    row = QHBoxLayout()
    row.addWidget(field, 1)
    row.addWidget(button(text, on_click))
    return row
