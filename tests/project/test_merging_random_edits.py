"""Whatever three people do to their copies, merging it is whole, and the same in any order."""

import random
import shutil
import uuid
from itertools import count
from typing import NamedTuple
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import rule

from annotator_app.errors import UserError
from annotator_app.project.records import Action, Subject
from annotator_app.project.team.disputes import open_disputes
from annotator_app.project.team.merging import merge
from annotator_app.project.timings.exporting import Kind
from tests.support.desk import Desk
from tests.support.edits import Edits, numbers, pick
from tests.support.samples import dump

NAMES = "ABC"


class Outcome(NamedTuple):
    exports: tuple
    disputes: list
    logs: list


class Team(Edits):
    def __init__(self):
        draw = random.Random(0)  # The ids of events break ties, so they too must be repeatable.
        self.ids = patch("uuid.uuid4", lambda: uuid.UUID(int=draw.getrandbits(128)))
        self.ids.start()
        super().__init__()
        self.origin, self.numbers = self.desk.path, count()
        self.desk.store.close()
        self.desks = [Desk.of(self.copy(self.origin), name) for name in NAMES]
        self.desk = self.desks[0]

    def copy(self, path):
        return shutil.copy(path, path.with_name(f"{next(self.numbers)}.roi"))

    def bring(self, desk, paths):
        desk.session.log_visit_so_far()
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
            self.session.disputes.decide(dispute, pick(dispute.versions, version))
        except UserError:
            assert dispute.subject is Subject.TAG
        else:
            assert dispute.name not in [each.name for each in open_disputes(self.desk.store)]
            if takes_it_back:
                self.session.history.replay(Action.UNDO)
                assert (open_disputes(self.desk.store), self.state()) == (before, state)
        self.session.advance()

    def outcome(self, *rounds):
        self.desk = Desk.of(self.copy(self.origin), "lead")
        self.desks.append(self.desk)
        for paths in rounds:
            self.bring(self.desk, paths)
        self.the_loop_and_the_outline_agree_with_the_tables()
        disputes = open_disputes(self.desk.store)
        return Outcome(
            (self.desk.conllu(), self.desk.exported()),
            sorted((d.sentence_number, d.summary) for d in disputes if d.sentence_ids),
            # A word that a repair has removed is given with the sentence that it was last in.
            [
                row
                for kind in Kind
                for row in self.desk.log(kind=kind)
                if row.get("word_number") != "0"
            ],
        )

    def teardown(self):
        try:
            for desk in self.desks:
                desk.session.save()
            a, b, c = paths = [desk.path for desk in self.desks]
            visits = {row["event_id"] for desk in self.desks for row in desk.log()}
            first = self.desks[0]
            alone = self.outcome([a])
            pending = open_disputes(self.desk.store) + open_disputes(first.store)
            is_plain = all(d.subject in (Subject.WORD, Subject.STATUS) for d in pending)
            together = self.outcome(paths)
            assert sorted(row["event_id"] for row in self.desk.log()) == sorted(visits)
            self.session.save()
            before = dump(self.desk.path)
            merge(self.desk.store, paths, self.desk.clock.now())
            assert dump(self.desk.path) == before
            assert self.outcome([c], [b, a], [c]) == together
            if is_plain:
                assert alone.exports == (first.conllu(), first.exported())
            while disputes := [d for d in open_disputes(self.desk.store) if d.sentence_ids]:
                self.session.disputes.decide(disputes[0], disputes[0].versions[-1])
                self.session.advance()
                self.the_loop_and_the_outline_agree_with_the_tables()
        finally:
            self.ids.stop()
            for desk in self.desks:
                desk.store.close()
            self.folder.cleanup()


TestTeam = Team.TestCase
TestTeam.settings = settings(max_examples=12, stateful_step_count=25)


class TeamInLayers(Team):
    layers = ("upos", "feats", "lemma")


TestTeamInLayers = TeamInLayers.TestCase
TestTeamInLayers.settings = settings(max_examples=6, stateful_step_count=25)
