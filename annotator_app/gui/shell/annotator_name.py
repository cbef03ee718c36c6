"""Which name the work is recorded under."""

from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from annotator_app.annotator_names import normal_name
from annotator_app.gui.common.preferences import Preferences
from annotator_app.gui.common.widgets import menu_text, message_box


class AnnotatorName:
    """The usual one, except in a hand-out: a name that is taken there holds for that file alone.

    Attributes:
        is_given: Whether it was named on the command line, so that nothing is asked.
    """

    def __init__(self, window: QWidget, preferences: Preferences, given: str | None) -> None:
        self._window, self._preferences = window, preferences
        self.usual, self.is_given = given or preferences.annotator, bool(given)
        self._for_this_run: dict[Path, str] = {}

    def in_project(self, path: Path) -> str:
        remembered = None if self.is_given else self._preferences.hand_out_names.get(str(path))
        return self._for_this_run.get(path) or remembered or self.usual

    def choose(self, path: Path, owner: str | None) -> str:
        """On opening a file. `owner` is whose hand-out it is, if it is one."""
        if owner is None:
            return self.usual
        name = self.in_project(path)
        if name != owner and not self.is_given and path not in self._for_this_run:
            self.change(owner if self._is_owner(owner) else self.usual, hand_out=path)
        return self.in_project(path)

    def change(self, name: str, *, hand_out: Path | None = None) -> None:
        name = normal_name(name)
        if hand_out:
            self._for_this_run[hand_out] = self._preferences.hand_out_names[str(hand_out)] = name
        elif name != self.usual:
            self.usual = self._preferences.annotator = name

    def _is_owner(self, owner: str) -> bool:
        """A lead who only looks into a hand-out is not to run up its owner's hours."""
        if owner == self.usual:
            return True
        box = message_box(self._window, f"This share was handed out to {owner}. Is that you?")
        box.setIcon(QMessageBox.Icon.Question)
        box.setInformativeText(
            "Tags and times are recorded under the name that you work as. "
            "Your answer holds for this file only."
        )
        yes = box.addButton(f"&Work as {menu_text(owner)}", QMessageBox.ButtonRole.YesRole)
        box.addButton(f"&Stay {menu_text(self.usual)}", QMessageBox.ButtonRole.NoRole)
        answers: list[bool] = []
        yes.clicked.connect(lambda: answers.append(True))
        box.setDefaultButton(yes)
        box.exec()
        return bool(answers)
