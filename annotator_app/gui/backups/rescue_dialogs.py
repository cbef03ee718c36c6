"""What is asked when a project's file cannot be opened or written."""

from collections.abc import Sequence
from enum import Enum
from functools import partial

from PySide6.QtWidgets import QMessageBox, QWidget

from annotator_app.errors import LostFileError, UserError
from annotator_app.gui.common.widgets import message_box
from annotator_app.wording import counted

_Role = QMessageBox.ButtonRole


class Rescue(Enum):
    """A button's title and role."""

    SAVE_AS = "Save as…", _Role.AcceptRole
    RESTORE = "Restore a backup…", _Role.AcceptRole
    OPEN_ANYWAY = "Open it anyway", _Role.DestructiveRole
    CLOSE_ANYWAY = "Close anyway", _Role.DestructiveRole


def offer(parent: QWidget, text: str, ways: Sequence[Rescue], details: str = "") -> Rescue | None:
    box, chosen = message_box(parent, text), list[Rescue]()
    box.setInformativeText(details)
    buttons = [box.addButton(*way.value) for way in ways]
    for way, button in zip(ways, buttons, strict=True):
        button.clicked.connect(partial(lambda way, *_: chosen.append(way), way))
    box.addButton(QMessageBox.StandardButton.Cancel if ways else QMessageBox.StandardButton.Close)
    if ways and ways[0].value[1] is _Role.AcceptRole:
        box.setDefaultButton(buttons[0])
    box.exec()
    return chosen[0] if chosen else None


def ask_before_closing(parent: QWidget, error: UserError, n_confirmed: int) -> Rescue | None:
    if isinstance(error, LostFileError):
        at_stake = (
            f"Your work cannot be saved there, and the file may lack all of it: "
            f"{counted(n_confirmed, 'confirmed sentence')}, and the open one."
        )
        details = (
            "Save as keeps it all, in a new project. If you close anyway, the latest changes to "
            "the open sentence are lost, and you will need File ▸ Restore a backup "
            "to get the rest back."
        )
    else:
        at_stake = "The latest changes to this sentence cannot be saved."
        details = "Save as keeps them, in a new project. All else is in the file."
    return offer(parent, f"{error} {at_stake}", [Rescue.SAVE_AS, Rescue.CLOSE_ANYWAY], details)
