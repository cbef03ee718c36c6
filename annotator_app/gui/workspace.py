"""The open project, and what the File menu does: open, create, import, export, close."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from annotator_app.corpus.writing import PROJECT_SUFFIX, is_project
from annotator_app.errors import CancelledError, Progress, UserError
from annotator_app.gui.annotation_page import AnnotationPage
from annotator_app.gui.dialogs import ExportDialog
from annotator_app.gui.import_dialog import ImportDialog, NewProjectDialog
from annotator_app.gui.preferences import FOLDERS, Preferences
from annotator_app.gui.project_lock import lock_project
from annotator_app.gui.settings_dialog import SettingsDialog
from annotator_app.gui.tasks import run_task, wait_briefly
from annotator_app.gui.widgets import message_box
from annotator_app.gui.worker import Worker
from annotator_app.project.demo import create_demo
from annotator_app.project.exporting import describe_counts
from annotator_app.project.importing import add_documents, create_project
from annotator_app.project.store import Store
from annotator_app.project.timing_log import export_timings
from annotator_app.session.autotagging import export
from annotator_app.session.learning_job import compile_kernels
from annotator_app.session.session import Session
from annotator_app.session.stopwatch import Clock
from annotator_app.wording import counted

_Result = TypeVar("_Result")

_CORPUS_FILES: Final = "*.conllu *.txt"
_SMALL_PROJECT: Final = 2000
"""Sentences."""


class Workspace(QObject):
    page_changed = Signal()
    settings_changed = Signal()
    news = Signal(str)

    def __init__(
        self, window: QWidget, preferences: Preferences, clock: Clock, annotator: str
    ) -> None:
        super().__init__(window)
        self._window, self._preferences, self._clock = window, preferences, clock
        self._annotator = annotator
        # Files have a thread of their own, so that neither they nor training wait for the other.
        self._trainer, self._clerk = Worker(self), Worker(self)
        self._held = ExitStack()
        self.page: AnnotationPage | None = None

    def choose_and_open(self) -> None:
        with self._errand():
            kinds = f"Corpora and projects ({_CORPUS_FILES} *{PROJECT_SUFFIX})"
            if paths := self._choose_files("Open a corpus or a project", kinds):
                self.open(*paths)

    def open(self, *paths: Path) -> None:
        """A project, or corpus files to make one from."""
        with self._errand():
            if len(paths) == 1 and is_project(paths[0]):
                self._open_project(paths[0])
                return
            dialog = NewProjectDialog(self._window, self._clerk, paths, self._annotator)
            if dialog.ask():
                path, imported, tagset = dialog.path(), dialog.imported(), dialog.tagset()
                self._work_as(dialog.annotator.text())
                self._run("Creating the project", partial(create_project, path, imported, tagset))
                self._open_project(path)

    def open_demo(self) -> None:
        path = FOLDERS.user_data_path / f"Demo{PROJECT_SUFFIX}"
        with self._errand():
            if not path.exists():
                self._run("Preparing the demo", partial(create_demo, path))
                # The demo should show the model's tags from its first sentence on.
                self._run("Compiling the tagger, this once", lambda _: compile_kernels())
            self._open_project(path)

    def import_files(self) -> None:
        with self._errand():
            if not (paths := self._choose_files("Add text", f"Corpora ({_CORPUS_FILES})")):
                return
            session = self._session
            column, tagset = session.settings.column, session.loop.tagset
            dialog = ImportDialog(self._window, self._clerk, paths, column, tagset)
            if not dialog.ask():
                return
            imported = dialog.imported()
            self._run_on_file("Importing", lambda s, progress: add_documents(s, imported, progress))
            self._reload()
            self.news.emit(imported.summary())

    def export_corpus(self) -> None:
        with self._errand():
            if not (dialog := ExportDialog(self._window)).ask():
                return
            file_format, unconfirmed = dialog.file_format.value(), dialog.unconfirmed.value()
            if path := self._choose_output("Export corpus", "tagged", file_format):
                counts = self._run_on_file(
                    "Exporting",
                    lambda store, progress: export(store, path, unconfirmed, file_format, progress),
                )
                self.news.emit(f"Wrote {describe_counts(counts)} to {path}.")

    def export_timings(self) -> None:
        with self._errand():
            if path := self._choose_output("Export timing log", "timings", "csv"):
                n_visits = self._run_on_file(
                    "Exporting", lambda store, progress: export_timings(store, path, progress)
                )
                self.news.emit(f"Wrote {counted(n_visits, 'visit')} to {path}.")

    def edit_settings(self) -> None:
        with self._errand():
            dialog = SettingsDialog(self._window, self._session.settings, self._session.annotator)
            if not dialog.ask():
                return
            self._session.change_settings(dialog.settings())
            self._work_as(dialog.annotator.text())
            if self._annotator != self._session.annotator:
                self._reload()
        self.settings_changed.emit()

    def close(self) -> bool:
        """False if work could not be saved, and the annotator would rather stay."""
        if self.page is None:
            return True
        self.page.session.touch()
        if not self.page.save() and not self._may_discard():
            return False
        self.page.stop()
        self._held.close()
        self.page = None
        self.page_changed.emit()
        return True

    def stop_threads(self) -> None:
        self._trainer.stop()
        self._clerk.stop()

    @property
    def _session(self) -> Session:
        assert self.page is not None
        return self.page.session

    def _open_project(self, path: Path) -> None:
        if self.page and self._session.store.path == path.resolve():
            return
        with ExitStack() as held:
            held.callback(lock_project(path).unlock)
            store = held.enter_context(self._run("Opening", lambda _: Store.open(path.resolve())))
            load = partial(Session.load, store, self._trainer, self._clock, self._annotator)
            session = self._run(f"Opening {path.name}", load)
            _await_first_model(session)
            if not self.close():
                return
            self._held = held.pop_all()
        self._preferences.remember(path)
        self.page = AnnotationPage(session)
        self.page.export_requested.connect(self.export_corpus)
        self.page_changed.emit()
        self.page.start()

    def _work_as(self, name: str) -> None:
        if name.strip() not in ("", self._annotator):
            self._annotator = self._preferences.annotator = name.strip()

    def _reload(self) -> None:
        path = self._session.store.path
        if self.close():
            self._open_project(path)

    @contextmanager
    def _errand(self) -> Iterator[None]:
        """Stop the sentence's clock meanwhile, and say what went wrong."""
        with self.page.off_the_clock() if self.page else nullcontext():
            try:
                yield
            except CancelledError:
                self.news.emit("Cancelled.")
            except UserError as error:
                message_box(self._window, str(error)).exec()

    def _run(self, title: str, work: Callable[[Progress], _Result]) -> _Result:
        return run_task(self._window, self._clerk, title, work)

    def _run_on_file(self, title: str, work: Callable[[Store, Progress], _Result]) -> _Result:
        """With a connection of its own, and only once the file holds all that is on screen."""
        self._session.save()
        path = self._session.store.path

        def connected(progress: Progress) -> _Result:
            with Store.open(path) as store:
                return work(store, progress)

        return self._run(title, connected)

    def _choose_files(self, title: str, kinds: str) -> Sequence[Path]:
        recent = self._preferences.recent_projects()
        own = (path.parent for path in recent if path.parent != FOLDERS.user_data_path)
        folder = str(next(own, ""))
        names, _ = QFileDialog.getOpenFileNames(
            self._window, title, folder, f"{kinds};;All files (*)"
        )
        return [Path(name) for name in names]

    def _choose_output(self, title: str, label: str, extension: str) -> Path | None:
        project = self._session.store.path
        folder = Path.home() if project.parent == FOLDERS.user_data_path else project.parent
        dialog = QFileDialog(self._window, title, str(folder), f"*.{extension}")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(extension)
        dialog.selectFile(f"{project.stem}-{label}.{extension}")
        chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        return chosen

    def _may_discard(self) -> bool:
        box = message_box(self._window, "The latest changes to this sentence cannot be saved.")
        buttons = QMessageBox.StandardButton
        box.setStandardButtons(buttons.Discard | buttons.Cancel)
        box.setDefaultButton(buttons.Cancel)
        return box.exec() == buttons.Discard


def _await_first_model(session: Session) -> None:
    """A small project trains in a moment, which makes its first sentence a well-chosen one."""
    is_small = len(session.loop.sentence_ids) <= _SMALL_PROJECT
    if is_small and session.loop.queue.n_finished and not session.has_draft:
        waiting = QEventLoop()
        session.loop.on_change = waiting.quit
        session.loop.refresh()
        wait_briefly(waiting)
