"""A session without a window."""

from annotator_app.project.exporting import Unconfirmed
from annotator_app.project.store import Store
from annotator_app.project.timings.exporting import Request, export_timings
from annotator_app.session.editor import Editor
from annotator_app.session.learning.autotagging import export
from annotator_app.session.session import Session
from annotator_app.session.state import SessionState
from tests.support.fakes import FakeClock, ManualRunner
from tests.support.samples import GOLD, UNTAGGED, make_project, read_csv, read_jsonl


class Desk:
    """An annotator's session with time and training under the test's control."""

    def __init__(self, folder, sentences=UNTAGGED, strategy="corpus-order", **options):
        self.folder, self.clock, self.store = folder, FakeClock(), None
        self.path = make_project(folder, sentences, strategy=strategy, **options)
        self.restart()

    @classmethod
    def of(cls, path, annotator):
        """On a project that exists."""
        desk = cls.__new__(cls)
        desk.folder, desk.path, desk.clock, desk.store = path.parent, path, FakeClock(), None
        desk.restart(annotator)
        return desk

    def restart(self, annotator="first"):
        """As after a crash: nothing is saved on the way out."""
        if self.store:
            self.store.close()
        self.store, self.runner = Store.open(self.path), ManualRunner()
        self.state = SessionState.load(self.store, self.runner, self.clock, annotator)
        self.session, self.loop = Session(self.state), self.state.loop
        self.editor = Editor(self.session)
        self.session.start()

    @property
    def current(self):
        return self.session.current

    def work(self, seconds):
        self.clock.wait(seconds)
        self.session.timer.touch()

    def correct(self):
        for place, word in enumerate(self.current.sentence.words):
            if self.current.tags[place] != GOLD[word]:
                self.editor.move_to(place)
                self.editor.choose(GOLD[word])

    def finish(self, seconds=10):
        self.correct()
        self.work(seconds)
        self.editor.confirm()

    def log(self, **request):
        export_timings(self.store, self.folder / "log.csv", request=Request(**request))
        return read_csv(self.folder / "log.csv")

    def exported(self, unconfirmed=Unconfirmed.KEEP):
        export(self.store, self.folder / "out.jsonl", unconfirmed)
        return read_jsonl(self.folder / "out.jsonl")

    def conllu(self):
        self.session.save()
        export(self.store, self.folder / "out.conllu")
        return (self.folder / "out.conllu").read_bytes()
