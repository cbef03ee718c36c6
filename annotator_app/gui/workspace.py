"""The open project, and the ways to come by one: opening, creating, adding to it, restoring."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

from PySide6.QtCore import QEventLoop, QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from annotator_app.corpus.writing import PROJECT_SUFFIX, is_project
from annotator_app.errors import CancelledError, Progress, UserError
from annotator_app.folders import FOLDERS
from annotator_app.gui.annotation_page import AnnotationPage
from annotator_app.gui.backup_keeper import BackupKeeper
from annotator_app.gui.import_dialog import ImportDialog, NewProjectDialog
from annotator_app.gui.keys import Keymap
from annotator_app.gui.preferences import Preferences
from annotator_app.gui.project_lock import AlreadyOpenError, lock_project
from annotator_app.gui.restore_dialog import RestoreDialog
from annotator_app.gui.settings_dialog import SettingsDialog
from annotator_app.gui.tasks import run_task, wait_briefly
from annotator_app.gui.widgets import menu_text, message_box
from annotator_app.gui.worker import Worker
from annotator_app.project.backups import all_backups, backups_of, restore
from annotator_app.project.demo import create_demo
from annotator_app.project.importing import add_documents, create_project
from annotator_app.project.store import Store
from annotator_app.project.timing_log import only_looks_on
from annotator_app.session.learning_job import compile_kernels
from annotator_app.session.session import Session
from annotator_app.session.stopwatch import Clock
from annotator_app.session.teamwork import clock_off

_Result = TypeVar("_Result")

_SMALL_PROJECT: Final = 2000
"""Sentences."""


class Workspace(QObject):
    page_changed = Signal()
    settings_changed = Signal()
    news = Signal(str)

    def __init__(
        self, window: QWidget, preferences: Preferences, clock: Clock, annotator: str | None
    ) -> None:
        """With no `annotator`, the name is the usual one, and a hand-out offers its owner's."""
        super().__init__(window)
        self._window, self._preferences, self._clock = window, preferences, clock
        self._annotator, self._is_named = annotator or preferences.annotator, bool(annotator)
        self._visited: set[Path] = set()
        self.keymap = Keymap(preferences.keys)
        # Files have a thread of their own, so that neither they nor training wait for the other.
        self._trainer, self._clerk = Worker(self), Worker(self)
        self.backups = BackupKeeper(self, clock)
        self._held = ExitStack()
        self.page: AnnotationPage | None = None

    def take(self, *paths: Path) -> None:
        """Corpora are added to the open project if there is one, and else start a new one."""
        if self.page is None or any(map(is_project, paths)):
            self.open(*paths)
        else:
            self.import_corpora(paths)

    def open(self, *paths: Path) -> None:
        """A project, or corpus files to make one from."""
        with self.errand():
            if len(paths) == 1 and is_project(paths[0]):
                self._open_or_offer_backups(paths[0])
                return
            dialog = NewProjectDialog(self._window, self._clerk, paths, self._annotator)
            if dialog.ask():
                path, imported, tagset = dialog.location.path(), dialog.imported(), dialog.tagset()
                self._work_as(dialog.annotator.text())
                create = partial(create_project, path, imported, tagset, direction=dialog.direction)
                self.run("Creating the project", create)
                self.open_project(path)
            elif dialog.earlier:
                self._open_or_offer_backups(dialog.earlier)

    def open_demo(self) -> None:
        path = FOLDERS.user_data_path / f"Demo{PROJECT_SUFFIX}"
        with self.errand():
            if not path.exists():
                self.run("Preparing the demo", partial(create_demo, path))
                # The demo should show the model's tags from its first sentence on.
                self.run("Compiling the tagger, this once", lambda _: compile_kernels())
            self.open_project(path)

    def import_corpora(self, paths: Sequence[Path]) -> None:
        with self.errand():
            session = self.session
            column, tagset = session.settings.column, session.loop.tagset
            dialog = ImportDialog(
                self._window,
                self._clerk,
                paths,
                column,
                tagset,
                direction=session.settings.direction,
            )
            if not dialog.ask():
                return
            imported = dialog.imported()
            self.run_on_file("Importing", lambda s, progress: add_documents(s, imported, progress))
            self.reload()
            self.news.emit(imported.summary())

    def restore(self, project: Path | None = None) -> None:
        with self.errand():
            if not (backups := all_backups()):
                raise UserError("There are no backups yet. They are made while a project is open.")
            project = project or (self.session.store.path if self.page else None)
            if (dialog := RestoreDialog(self._window, backups, project)).ask():
                path = dialog.location.path()
                self.run("Restoring", partial(restore, dialog.backup(), path))
                self.open_project(path)

    def edit_settings(self) -> None:
        with self.errand():
            dialog = SettingsDialog(self._window, self.session.settings, self.session.annotator)
            if not dialog.ask():
                return
            self.session.change_settings(dialog.settings())
            if dialog.annotator.text().strip() != self.session.annotator:
                self._work_as(dialog.annotator.text())
                self.reload()
        self.settings_changed.emit()

    def close(self) -> bool:
        """False if work could not be saved, and the annotator would rather stay."""
        if self.page is None:
            return True
        self.page.session.touch()
        if self.session.loop.project.is_hand_out:  # It may be sent back, and never opened again.
            with suppress(UserError):  # Saving will tell.
                clock_off(self.session)
        if not self.page.save() and not self._may_discard():
            return False
        self.drop_page()
        return True

    def reload(self) -> None:
        path = self.session.store.path
        if self.close():
            self.open_project(path)

    def stop_threads(self) -> None:
        self._trainer.stop()
        self._clerk.stop()
        self.backups.stop()

    @property
    def session(self) -> Session:
        assert self.page is not None
        return self.page.session

    def drop_page(self) -> None:
        assert self.page is not None
        self.page.stop()
        self.backups.let_go()
        self._held.close()
        self.page = None
        self.page_changed.emit()

    def open_project(self, path: Path) -> None:
        if self.page and self.session.store.path == path.resolve():
            return
        with ExitStack() as held:
            held.callback(lock_project(path).unlock)
            store = held.enter_context(self.run("Opening", lambda _: Store.open(path.resolve())))
            self._offer_owners_name(store)
            load = partial(Session.load, store, self._trainer, self._clock, self._annotator)
            session = self.run(f"Opening {path.name}", load)
            _await_first_model(session)
            if not self.close():
                return
            self._held = held.pop_all()
        self._preferences.remember(path)
        self.backups.watch(path.resolve())
        self.page = AnnotationPage(session, self.keymap, self._clerk)
        self.page_changed.emit()
        # Whoever leads a team and tags nothing is not to run up hours by looking.
        is_onlooker = not self._is_named and only_looks_on(store, self._annotator)
        self.page.start(paused=is_onlooker)

    @contextmanager
    def errand(self) -> Iterator[None]:
        """Stop the sentence's clock meanwhile, and say what went wrong."""
        with self.page.off_the_clock() if self.page else nullcontext():
            try:
                yield
            except CancelledError:
                self.news.emit("Cancelled.")
            except UserError as error:
                message_box(self._window, str(error)).exec()

    def run(self, title: str, work: Callable[[Progress], _Result]) -> _Result:
        return run_task(self._window, self._clerk, title, work)

    def run_on_file(self, title: str, work: Callable[[Store, Progress], _Result]) -> _Result:
        """With a connection of its own, and only once the file holds all that is on screen."""
        self.session.save()
        path = self.session.store.path

        def connected(progress: Progress) -> _Result:
            with Store.open(path) as store:
                return work(store, progress)

        return self.run(title, connected)

    def _open_or_offer_backups(self, path: Path) -> None:
        try:
            self.open_project(path)
        except UserError as error:
            if isinstance(error, AlreadyOpenError) or not backups_of(path):
                raise
            box = message_box(self._window, str(error))
            box.addButton(QMessageBox.StandardButton.Close)
            wanted = box.addButton("Restore a backup…", QMessageBox.ButtonRole.AcceptRole)
            wanted.clicked.connect(
                lambda: QTimer.singleShot(0, self, partial(self.restore, path.resolve()))
            )
            box.exec()

    def _offer_owners_name(self, store: Store) -> None:
        """A lead who only looks into a hand-out is not to run up its owner's hours."""
        owner = store.handed_to()
        if owner in (None, self._annotator) or self._is_named or store.path in self._visited:
            return
        box = message_box(self._window, f"This share was handed out to {owner}. Is that you?")
        box.setIcon(QMessageBox.Icon.Question)
        box.setInformativeText("Tags and times are recorded under the name that you work as.")
        yes = box.addButton(f"&Work as {menu_text(owner or '')}", QMessageBox.ButtonRole.YesRole)
        box.addButton(f"&Stay {menu_text(self._annotator)}", QMessageBox.ButtonRole.NoRole)
        yes.clicked.connect(lambda: self._work_as(owner or ""))
        box.setDefaultButton(yes)
        box.exec()
        self._visited.add(store.path)

    def _work_as(self, name: str) -> None:
        if name.strip() not in ("", self._annotator):
            self._annotator = self._preferences.annotator = name.strip()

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
