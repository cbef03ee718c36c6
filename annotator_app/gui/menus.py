"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import Final

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from annotator_app.gui.dialogs import KeysDialog
from annotator_app.gui.errands import Errands
from annotator_app.gui.keys import BINDINGS, Command
from annotator_app.gui.preferences import Preferences
from annotator_app.gui.theme import THEMES
from annotator_app.gui.widgets import menu_text
from annotator_app.gui.workspace import Workspace

_TEXT_SIZES: Final = range(12, 49)


class Menus(QObject):
    appearance_changed = Signal()
    pool_toggled = Signal()

    def __init__(
        self, window: QMainWindow, workspace: Workspace, errands: Errands, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._workspace, self._preferences = workspace, preferences
        self._need_project = QActionGroup(self, exclusionPolicy=QActionGroup.ExclusionPolicy.None_)
        bar = window.menuBar()

        menu = bar.addMenu("&File")
        _add(menu, "&Open…", errands.choose_and_open, "Ctrl+O")
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        self._add_for_project(menu, "&Import more text…", errands.import_files, "Ctrl+I")
        _add(menu, "Import a &folder…", errands.choose_folder)
        _add(menu, "Import from &NLTK data…", errands.choose_nltk_corpus)
        self._add_for_project(menu, "&Export corpus…", errands.export_corpus, "Ctrl+E")
        self._add_for_project(menu, "Export &timing log…", errands.export_timings)
        menu.addSeparator()
        self._add_for_project(menu, "Save &as…", errands.save_as)
        _add(menu, "Restore a &backup…", workspace.restore)
        menu.addSeparator()
        self._add_for_project(menu, "&Settings…", workspace.edit_settings, "Ctrl+,")
        self._add_for_project(menu, "&Close project", workspace.close, "Ctrl+W")
        _add(menu, "&Quit", window.close, "Ctrl+Q")

        self._add_commands(bar.addMenu("&Edit"), Command.UNDO, Command.REDO, Command.ADD_TAG)
        menu = bar.addMenu("&Sentence")
        self._add_for_project(menu, "Confirm\tEnter", partial(self._perform, Command.CONFIRM))
        self._add_commands(menu, Command.CONFIRM_ALL, Command.RETAG, Command.SKIP, Command.PAUSE)

        menu = bar.addMenu("&View")
        _add(menu, "&Larger text", partial(self._resize_text, 2), "Ctrl++", "Ctrl+=")
        _add(menu, "&Smaller text", partial(self._resize_text, -2), "Ctrl+-")
        menu.addSeparator()
        self._pool = _add(menu, "&Pool", self.toggle_pool, "Ctrl+L")
        self._pool.setCheckable(True)
        self._pool.setChecked(preferences.show_pool)
        self._need_project.addAction(self._pool)
        menu.addSeparator()
        themes = QActionGroup(self)
        for theme in THEMES:
            action = _add(menu, f"{theme.capitalize()} theme", partial(self._set_theme, theme))
            action.setCheckable(True)
            action.setChecked(theme == preferences.theme)
            themes.addAction(action)

        _add(bar.addMenu("&Help"), "&Keys", lambda: KeysDialog(window).ask(), "F1")

    def present(self) -> None:
        self._need_project.setEnabled(self._workspace.page is not None)
        self._recent.setEnabled(bool(self._preferences.recent))

    def toggle_pool(self) -> None:
        self._preferences.show_pool = not self._preferences.show_pool
        self._pool.setChecked(self._preferences.show_pool)
        self.pool_toggled.emit()

    def _add_for_project(
        self, menu: QMenu, text: str, run: Callable[[], object], *keys: str
    ) -> None:
        self._need_project.addAction(_add(menu, text, run, *keys))

    def _add_commands(self, menu: QMenu, *commands: Command) -> None:
        for command in commands:
            binding = BINDINGS[command]
            self._add_for_project(
                menu, binding.title, partial(self._perform, command), *binding.keys
            )

    def _perform(self, command: Command) -> None:
        if page := self._workspace.page:
            page.perform(command)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self._preferences.recent_projects():
            _add(self._recent, menu_text(str(path)), partial(self._workspace.open, path))

    def _resize_text(self, step: int) -> None:
        if self._preferences.text_size + step in _TEXT_SIZES:
            self._preferences.text_size += step
            self.appearance_changed.emit()

    def _set_theme(self, theme: str) -> None:
        self._preferences.theme = theme
        self.appearance_changed.emit()


def _add(menu: QMenu, text: str, run: Callable[[], object], *keys: str) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.setAutoRepeat(False)
    action.triggered.connect(lambda: run())
    return action
