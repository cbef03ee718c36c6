"""Choosing a backup to restore."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.location_field import LocationField
from annotator_app.gui.common.widgets import plain_label, plain_tooltip
from annotator_app.session.project_file import Backup


class RestoreDialog(FormDialog):
    def __init__(self, parent: QWidget, backups: Sequence[Backup], project: Path | None) -> None:
        """The backups of `project` come first."""
        super().__init__(parent, "Restore a backup", "Restore")
        self._backups = sorted(backups, key=lambda backup: backup.project != project)
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Backups")
        self.list.setHeaderLabels(["Made", "Confirmed sentences", "Project"])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for backup in self._backups:
            made_at = f"{backup.made_at.astimezone():%Y-%m-%d %H:%M}"
            made_at += " (has work that later ones lack)" * backup.is_kept
            item = QTreeWidgetItem(
                self.list, [made_at, f"{backup.confirmed:,}", str(backup.project)]
            )
            item.setToolTip(2, plain_tooltip(str(backup.path)))
        self.location = LocationField()
        self.remark = plain_label("It becomes a new project, and nothing is replaced.", wrap=True)
        self.form.addRow(self.list)
        self.form.addRow("Save as", self.location)
        self.form.addRow(self.remark)
        self.resize(720, 420)
        self.list.currentItemChanged.connect(self._suggest_location)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.list.setFocus()

    def backup(self) -> Backup:
        return self._backups[self.list.currentIndex().row()]

    def accept(self) -> None:
        if fault := self.location.fault():
            self.remark.setText(f"⚠ {fault}")
        else:
            super().accept()

    def _suggest_location(self) -> None:
        project = self.backup().project
        self.location.suggest(project.parent, f"{project.stem}-restored")
