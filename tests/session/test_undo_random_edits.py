"""Any run of edits, fully undone, restores the export byte for byte."""

from hypothesis import settings

from annotator_app.project.records import Action
from annotator_app.session.editing import undo_redo
from tests.support.edits import Edits


class UndoneEdits(Edits):
    def __init__(self):
        super().__init__()
        self.original = self.state()

    def teardown(self):
        try:
            final, n_steps = self.state(), 0
            while undo_redo.replay(self.session, Action.UNDO):
                n_steps += 1
            assert self.state() == self.original
            for _ in range(n_steps):
                undo_redo.replay(self.session, Action.REDO)
            assert self.state() == final
        finally:
            self.desk.store.close()
            self.folder.cleanup()


TestUndoneEdits = UndoneEdits.TestCase
TestUndoneEdits.settings = settings(max_examples=30, stateful_step_count=25)
