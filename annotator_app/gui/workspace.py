"""The open project, and what the File menu does: open, create, import, export, close."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

from PySide6.QtCore import QEventLoop, QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from annotator_app.corpus import nltk_data
from annotator_app.corpus.writers import WRITERS
from annotator_app.corpus.writing import PROJECT_SUFFIX, is_project
from annotator_app.errors import CancelledError, Progress, UserError
from annotator_app.folders import FOLDERS
from annotator_app.gui.annotation_page import AnnotationPage
from annotator_app.gui.backup_keeper import BackupKeeper
from annotator_app.gui.dialogs import ExportDialog
from annotator_app.gui.file_pickers import NltkDialog, choose_files, choose_folder, choose_output
from annotator_app.gui.import_dialog import ImportDialog, NewProjectDialog
from annotator_app.gui.preferences import Preferences
from annotator_app.gui.project_lock import lock_project
from annotator_app.gui.restore_dialog import RestoreDialog
from annotator_app.gui.settings_dialog import SettingsDialog
from annotator_app.gui.tasks import run_task, wait_briefly
from annotator_app.gui.widgets import message_box
from annotator_app.gui.worker import Worker
from annotator_app.project.backups import all_backups, backups_of, restore
from annotator_app.project.demo import create_demo
from annotator_app.project.importing import add_documents, create_project, creating
from annotator_app.project.store import Store
from annotator_app.project.timing_log import export_timings
from annotator_app.session.autotagging import export
from annotator_app.session.learning_job import compile_kernels
from annotator_app.session.session import Session
from annotator_app.session.stopwatch import Clock
from annotator_app.wording import counted

_Result = TypeVar("_Result")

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
        self.backups = BackupKeeper(self, clock)
        self._held = ExitStack()
        self.page: AnnotationPage | None = None

    def choose_and_open(self) -> None:
        with self._errand():
            if paths := choose_files(self._window, "Open a corpus or a project", self._preferences):
                self.open(*paths)

    def choose_folder(self) -> None:
        with self._errand():
            if folder := choose_folder(self._window, "A folder of corpus files", self._preferences):
                self.take(folder)

    def choose_nltk_corpus(self) -> None:
        with self._errand():
            if not (names := self._run("Looking for NLTK data", lambda _: nltk_data.installed())):
                raise UserError("No corpus of tagged sentences or raw text is in your NLTK data.")
            if (dialog := NltkDialog(self._window, names)).ask():
                self.take(dialog.corpus.value())

    def take(self, *paths: Path) -> None:
        """Corpora are added to the open project if there is one, and else start a new one."""
        if self.page is None or any(map(is_project, paths)):
            self.open(*paths)
        else:
            self._import(paths)

    def open(self, *paths: Path) -> None:
        """A project, or corpus files to make one from."""
        with self._errand():
            if len(paths) == 1 and is_project(paths[0]):
                self._open_or_offer_backups(paths[0])
                return
            dialog = NewProjectDialog(self._window, self._clerk, paths, self._annotator)
            if dialog.ask():
                path, imported, tagset = dialog.location.path(), dialog.imported(), dialog.tagset()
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
            if paths := choose_files(self._window, "Add text", self._preferences):
                self._import(paths)

    def _import(self, paths: Sequence[Path]) -> None:
        with self._errand():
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
            file_format, per_file = dialog.file_format.value(), dialog.per_file.isChecked()
            write = partial(
                export,
                unconfirmed=dialog.unconfirmed.value(),
                file_format=file_format,
                per_file=per_file,
                mark_status=dialog.mark_status.isChecked(),
            )
            if path := (
                choose_folder(self._window, "Export corpus", self._preferences)
                if per_file
                else self._choose_output("Export corpus", "tagged", WRITERS[file_format].suffix)
            ):
                written = self._run_on_file("Exporting", lambda s, p: write(s, path, progress=p))
                self.news.emit(
                    " ".join([f"Wrote {written.summary()} to {path}.", *written.warnings()])
                )

    def export_timings(self) -> None:
        with self._errand():
            if path := self._choose_output("Export timing log", "timings", ".csv"):
                n_visits = self._run_on_file(
                    "Exporting", lambda store, progress: export_timings(store, path, progress)
                )
                self.news.emit(f"Wrote {counted(n_visits, 'visit')} to {path}.")

    def save_as(self) -> None:
        """Go on in a copy. This is the way out when the project's own file cannot be written."""
        with self._errand():
            if not (path := self._choose_output("Save as", "copy", PROJECT_SUFFIX)):
                return
            # On this thread: only the session's own connection can read a file that has gone.
            with creating(path) as scratch:
                self._session.store.database.copy_to(scratch)
                with Store.open(scratch) as copy:
                    self._session.save_into(copy)
            self._drop_page()
            self._open_project(path)

    def restore(self, project: Path | None = None) -> None:
        with self._errand():
            if not (backups := all_backups()):
                raise UserError("There are no backups yet. They are made while a project is open.")
            project = project or (self._session.store.path if self.page else None)
            if (dialog := RestoreDialog(self._window, backups, project)).ask():
                path = dialog.location.path()
                self._run("Restoring", partial(restore, dialog.backup(), path))
                self._open_project(path)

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
        self._drop_page()
        return True

    def stop_threads(self) -> None:
        self._trainer.stop()
        self._clerk.stop()
        self.backups.stop()

    @property
    def _session(self) -> Session:
        assert self.page is not None
        return self.page.session

    def _drop_page(self) -> None:
        assert self.page is not None
        self.page.stop()
        self.backups.forget()
        self._held.close()
        self.page = None
        self.page_changed.emit()

    def _open_or_offer_backups(self, path: Path) -> None:
        try:
            self._open_project(path)
        except UserError as error:
            if not backups_of(path):
                raise
            box = message_box(self._window, str(error))
            box.addButton(QMessageBox.StandardButton.Close)
            wanted = box.addButton("Restore a backup…", QMessageBox.ButtonRole.AcceptRole)
            wanted.clicked.connect(
                lambda: QTimer.singleShot(0, self, partial(self.restore, path.resolve()))
            )
            box.exec()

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
        self.backups.watch(path.resolve())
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

    def _choose_output(self, title: str, label: str, suffix: str) -> Path | None:
        return choose_output(self._window, title, self._session.store.path, label, suffix)

    def _may_discard(self) -> bool:
        box = message_box(
            self._window,
            "The latest changes to this sentence cannot be saved. File ▸ Save as would keep them.",
        )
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
