"""Whatever three people do to their copies, merging it is whole, and the same in any order."""

import shutil
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import rule

from annotator_app.errors import UserError
from annotator_app.project.records import Action, Subject
from annotator_app.project.team.disputes import open_disputes
from annotator_app.project.team.merging import merge
from annotator_app.session import history
from tests.desk import Desk
from tests.edits import Edits, numbers, pick
from tests.samples import dump

NAMES = "ABC"


class Team(Edits):
    def __init__(self):
        super().__init__()
        self.origin, self.numbers = self.desk.path, count()
        self.desk.store.close()
        self.desks = [Desk.of(self.copy(self.origin), name) for name in NAMES]
        self.desk = self.desks[0]

    def copy(self, path):
        return shutil.copy(path, path.with_name(f"{next(self.numbers)}.roi"))

    def bring(self, desk, paths):
        desk.session.clock_off()
        desk.session.save()
        merge(desk.store, paths, desk.clock.now())
        desk.restart(desk.session.annotator)

    @rule(n=numbers)
    def turn_to_another(self, n):
        self.desk.work(3)
        self.session.save()
        self.desk = pick(self.desks, n)

    @rule(tag=numbers, word=numbers, sentence=numbers)
    def everybody_confirms_one_sentence(self, tag, word, sentence):
        for n, desk in enumerate(self.desks):
            self.desk = desk
            self.review(sentence)
            self.set_a_tag(word, tag + n // 2)
            self.confirm(False, 0)

    @rule(n=numbers)
    def merge_another(self, n):
        other = pick([desk for desk in self.desks if desk is not self.desk], n)
        other.session.save()
        self.bring(self.desk, [other.path])

    @rule(n=numbers, version=numbers, takes_it_back=st.booleans())
    def decide(self, n, version, takes_it_back):
        self.session.save()
        if not (before := open_disputes(self.desk.store)):
            return
        dispute, state = pick(before, n), self.state()
        try:
            self.session.decide(dispute, pick(dispute.versions, version))
        except UserError:
            assert dispute.subject is Subject.TAG
        else:
            assert dispute.name not in [each.name for each in open_disputes(self.desk.store)]
            if takes_it_back:
                history.replay(self.session, Action.UNDO)
                assert (open_disputes(self.desk.store), self.state()) == (before, state)
        self.session.advance()

    def outcome(self, *rounds):
        self.desk = Desk.of(self.copy(self.origin), "lead")
        self.desks.append(self.desk)
        for paths in rounds:
            self.bring(self.desk, paths)
        self.the_loop_and_the_outline_agree_with_the_tables()
        disputes = [
            (d.subject, d.sentence_number, d.summary)
            for d in open_disputes(self.desk.store)
            if d.subject is not Subject.TAG
        ]
        log = sorted(tuple(row.values()) for row in self.desk.log())
        return self.desk.conllu(), self.desk.exported(), sorted(disputes), log

    def teardown(self):
        try:
            for desk in self.desks:
                desk.session.save()
            a, b, c = paths = [desk.path for desk in self.desks]
            visits = {row["event_id"] for desk in self.desks for row in desk.log()}
            first, is_renamed = self.desks[0], False
            for desk in self.desks:
                is_renamed |= bool(
                    desk.store.database.value("SELECT 1 FROM row_change WHERE subject = 'tag'")
                )
            alone, together = self.outcome([a]), self.outcome(paths)
            assert sorted(row["event_id"] for row in self.desk.log()) == sorted(visits)
            self.session.save()
            before = dump(self.desk.path)
            merge(self.desk.store, paths, self.desk.clock.now())
            assert dump(self.desk.path) == before
            otherwise = self.outcome([c], [b, a], [c])
            if not is_renamed:  # A tag keeps the name that it arrives with, until that is decided.
                assert alone[:2] == (first.conllu(), first.exported())
                assert otherwise == together
            while disputes := [d for d in open_disputes(self.desk.store) if d.sentence_ids]:
                self.session.decide(disputes[0], disputes[0].versions[-1])
                self.session.advance()
                self.the_loop_and_the_outline_agree_with_the_tables()
        finally:
            for desk in self.desks:
                desk.store.close()
            self.folder.cleanup()


TestTeam = Team.TestCase
TestTeam.settings = settings(max_examples=12, stateful_step_count=25)
