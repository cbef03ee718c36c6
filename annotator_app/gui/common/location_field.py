"""Where a new project is to be saved."""

import os
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QWidget

from annotator_app.errors import UserError
from annotator_app.files.atomic_write import PROJECT_SUFFIX, is_writable
from annotator_app.gui.common.widgets import button
from annotator_app.session.project_file import refuse_existing
from annotator_app.wording import numbered


def typed_path(field: QLineEdit) -> str:
    return os.path.expanduser(field.text().strip())  # noqa: PTH111 - it never raises


class LocationField(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.line = QLineEdit()
        self.line.setAccessibleName("Save as")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.line, 1)
        row.addWidget(button("Choose…", self._choose))

    def text(self) -> str:
        return self.line.text()

    def setText(self, text: str) -> None:
        self.line.setText(text)

    def suggest(self, folder: Path | None, stem: str) -> None:
        """A free name, in that folder if it can be written."""
        folders = filter(None, (folder, user_documents_path()))
        folder = next((f for f in folders if is_writable(f)), Path.home())
        names = (name + PROJECT_SUFFIX for name in numbered(stem))
        self.setText(str(next(folder / name for name in names if not (folder / name).exists())))

    def path(self) -> Path:
        text = typed_path(self.line)
        return Path(text if text.endswith(PROJECT_SUFFIX) else text + PROJECT_SUFFIX)

    def fault(self) -> str | None:
        if not self.text().strip():
            return "The project needs a name to be saved as."
        try:
            refuse_existing(self.path())
        except UserError as error:
            return str(error)
        return None

    def _choose(self) -> None:
        name, _ = QFileDialog.getSaveFileName(
            self,
            "Save the project as",
            self.text(),
            f"Projects (*{PROJECT_SUFFIX})",
            options=QFileDialog.Option.DontConfirmOverwrite,
        )
        if name:
            self.setText(name)
