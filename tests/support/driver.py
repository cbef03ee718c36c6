"""Working the window as a person does: by keys, clicks and dialogs."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QPushButton

from annotator_app.project.timings.exporting import export_timings
from annotator_app.session.learning.autotagging import export
from tests.support.samples import read_csv, read_jsonl


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def page(self):
        return self.window.workspace.page

    @property
    def current(self):
        return self.page.session.current

    @property
    def store(self):
        return self.page.session._state.store

    @property
    def loop(self):
        return self.page.session._state.loop

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self.window.focusWidget(), QKeySequence(key))

    def type(self, text, *, held=False):
        for character in text:
            key = {" ": Qt.Key.Key_Space, "\r": Qt.Key.Key_Return}.get(character, 0)
            event = QKeyEvent(
                QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, character, held
            )
            QApplication.sendEvent(self.window.focusWidget(), event)

    def click(self, widget, area=None):
        point = area.center() if area else widget.rect().center()
        point = point.toPoint() if hasattr(point, "toPoint") else point
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point)

    def press_in(self, dialog, *keys):
        with self.qtbot.waitActive(dialog):
            dialog.activateWindow()
        # Its shortcuts work only from then on.
        self.qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)
        for key in keys:
            QTest.keySequence(dialog.focusWidget(), QKeySequence(key))

    def click_later(self, dialog, title):
        """Later, so that a dialog that the button opens can be answered."""
        buttons = (button for button in dialog.findChildren(QPushButton) if button.isVisible())
        QTimer.singleShot(0, next(b for b in buttons if b.text().replace("&", "") == title).click)

    def exported(self, *, save=True):
        if save:
            self.page.session.save()
        export(self.store, path := self.store.path.with_suffix(".jsonl"))
        return read_jsonl(path)

    def log(self):
        self.page.session.save()
        export_timings(self.store, path := self.store.path.with_suffix(".csv"))
        return read_csv(path)

    def menu(self, title):
        actions = self.window.findChildren(QAction)
        next(action for action in actions if action.text().replace("&", "") == title).trigger()

    def await_model(self):
        self.qtbot.waitUntil(
            lambda: not self.page.session.training.status().is_training, timeout=120_000
        )

    @contextmanager
    def answering(self, *answers):
        """Each answer takes the next modal dialog, and returns False if it is not ready yet."""
        pending, errors, timer = list(answers), [], QTimer(interval=10)

        def poll():
            dialog = QApplication.activeModalWidget()
            if dialog is None or (type(dialog).__name__ == "TaskDialog") != (
                bool(pending) and pending[0] is cancel_task
            ):
                return
            try:
                if pending.pop(0)(dialog) is False:
                    pending.insert(0, answers[-len(pending) - 1])
            except Exception as error:
                errors.append(error)
                dialog.reject()

        timer.timeout.connect(poll)
        timer.start()
        try:
            yield
        finally:
            timer.stop()
        if errors:
            raise errors[0]
        assert not pending
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()


def choose_file(path):
    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return answer


def accept_when_ready(dialog):
    if not dialog.go.isEnabled():
        return False
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    return True


def read_message(expected):
    def answer(dialog):
        assert isinstance(dialog, QMessageBox)
        assert expected in dialog.text()
        assert dialog.textFormat() is Qt.TextFormat.PlainText
        dialog.reject()

    return answer


def click_button(title, expected=""):
    def answer(box):
        assert expected in box.text()
        next(b for b in box.buttons() if b.text().replace("&", "") == title).click()

    return answer


def cancel_task(dialog):
    dialog.reject()


def close(dialog):
    QTest.keyClick(dialog, Qt.Key.Key_Escape)


def fill_in(**texts):
    def answer(dialog):
        for field, text in texts.items():
            getattr(dialog, field).setText(text)
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)

    return answer


def pick_tag(query):
    def answer(dialog):
        QTest.keyClicks(dialog.focusWidget(), query)
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)

    return answer


def cells(table, column):
    """Without the marks that set their direction."""
    model, marks = table.model(), dict.fromkeys([0x200E, 0x200F])
    return [model.index(row, column).data().translate(marks) for row in range(model.rowCount())]
