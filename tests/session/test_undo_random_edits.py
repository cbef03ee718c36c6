"""Any run of edits, fully undone, restores the export byte for byte."""

from hypothesis import settings

from annotator_app.project.records import Action
from tests.support.edits import Edits


class UndoneEdits(Edits):
    def __init__(self):
        super().__init__()
        self.original = self.state()

    def teardown(self):
        try:
            final, n_steps = self.state(), 0
            while self.session.history.replay(Action.UNDO):
                n_steps += 1
            assert self.state() == self.original
            for _ in range(n_steps):
                self.session.history.replay(Action.REDO)
            assert self.state() == final
        finally:
            self.desk.store.close()
            self.folder.cleanup()


TestUndoneEdits = UndoneEdits.TestCase
TestUndoneEdits.settings = settings(max_examples=30, stateful_step_count=25)


class UndoneEditsInLayers(UndoneEdits):
    layers = ("upos", "feats", "lemma")


TestUndoneEditsInLayers = UndoneEditsInLayers.TestCase
TestUndoneEditsInLayers.settings = settings(max_examples=15, stateful_step_count=25)
