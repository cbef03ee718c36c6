"""Asking for files and folders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from PySide6.QtWidgets import QFileDialog, QWidget

from annotator_app.corpus import nltk_data
from annotator_app.files.user_folders import FOLDERS
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.preferences import Preferences
from annotator_app.gui.common.widgets import Choice

_PROJECTS: Final = "Projects (*.roi)"
_KINDS: Final = f"All files (*);;{_PROJECTS}"


class NltkDialog(FormDialog):
    def __init__(self, parent: QWidget, names: Sequence[str]) -> None:
        super().__init__(parent, "NLTK corpus", "Preview…")
        self.corpus = Choice({Path(nltk_data.PREFIX + name): name for name in names})
        self.form.addRow("&Installed corpus", self.corpus)
        self.corpus.setFocus()


def choose_files(parent: QWidget, title: str, preferences: Preferences) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, _usual_folder(preferences), _KINDS)
    return [Path(name) for name in names]


def choose_projects(parent: QWidget, title: str, folder: Path) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(folder), _PROJECTS)
    return [Path(name) for name in names]


def folder_for_output(project: Path) -> Path:
    """Beside the project, unless that is the demo, which is kept out of sight."""
    return Path.home() if project.parent == FOLDERS.user_data_path else project.parent


def choose_folder(parent: QWidget, title: str, preferences: Preferences) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _usual_folder(preferences))
    return Path(name) if name else None


def choose_output(
    parent: QWidget, title: str, project: Path, label: str, suffix: str
) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder_for_output(project)), f"*{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(f"{project.stem}-{label}{suffix}")
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def _usual_folder(preferences: Preferences) -> str:
    folders = (path.parent for path in preferences.recent_projects())
    return str(next((folder for folder in folders if folder != FOLDERS.user_data_path), ""))
