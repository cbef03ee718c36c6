"""Whatever annotators do, the timesheet agrees with an account that is kept beside the clock."""

import shutil
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from annotator_app.project.log.drafts import open_seconds
from annotator_app.project.records import WorkKind
from annotator_app.project.timings.exporting import Kind, Request, export_timings
from tests.support.desk import Desk
from tests.support.samples import TAGGED, read_csv

LIMIT = 120
waits = st.sampled_from([0.25, 1, 7, 45, LIMIT, LIMIT + 1, 9 * 3600])
with_a_sentence = precondition(lambda machine: machine.desk.current)


class Payroll(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.desk = Desk(Path(tempfile.mkdtemp()), [*TAGGED[:3], TAGGED[0]])
        self.desk.store.database.pragma("synchronous = OFF")
        self.desk.clock.wait(14 * 3600 + 3500)  # Close to midnight.
        self.desk.session.timer.touch()
        self.owed, self.closed_days = Counter(), []

    @property
    def session(self):
        return self.desk.session

    def work(self, seconds, *, in_a_dialog=False):
        self.desk.work(seconds)
        if seconds <= LIMIT and (in_a_dialog or self.desk.current):
            self.owed[self.session.annotator] += Decimal(seconds)

    def table(self, kind):
        export_timings(
            self.desk.store, out := self.desk.folder / "t.csv", request=Request(kind=kind)
        )
        return read_csv(out)

    @with_a_sentence
    @rule(seconds=waits, tag=st.sampled_from(["X", "SYM"]))
    def tag(self, seconds, tag):
        self.work(seconds)
        self.desk.editor.choose(tag)

    @with_a_sentence
    @rule(seconds=waits, with_duplicates=st.booleans())
    def confirm(self, seconds, with_duplicates):
        self.work(seconds)
        self.desk.editor.confirm(with_duplicates=with_duplicates)

    @rule(seconds=waits, command=st.sampled_from(["undo", "undo", "redo", "skip", "exclude"]))
    def give_a_command(self, seconds, command):
        self.work(seconds)
        if self.desk.current or command in ("undo", "redo"):
            getattr(self.desk.editor, command)()

    @rule(before=waits, during=waits)
    def pause(self, before, during):
        self.work(before)
        self.session.timer.pause()
        self.desk.work(during)
        self.session.timer.resume()

    @rule(seconds=waits, sentence=st.integers(0, 3))
    def revisit(self, seconds, sentence):
        self.work(seconds)
        self.session.review(self.desk.loop.sentence_ids[sentence])

    @with_a_sentence
    @rule(before=waits, after=waits, change=st.sampled_from(["none", "flag", "exclude", "repair"]))
    def do_other_work(self, before, after, change):
        sentence = self.desk.current.sentence
        with self.session.timer.doing_other_work(WorkKind.REVIEW):
            self.work(before, in_a_dialog=True)
            if change == "flag":
                self.session.edits.flag(sentence.id, f"{sentence.flag}?")
            elif change == "exclude":
                self.session.edits.exclude([sentence.id])
            elif change == "repair":
                self.session.repairs.edit_word(f"{sentence.words[self.desk.current.cursor]}s")
            self.work(after, in_a_dialog=True)
        self.session.advance()

    @rule(seconds=waits, away=waits, lost=st.sampled_from([0, 0.5]), name=st.sampled_from("AB"))
    def restart(self, seconds, away, lost, name):
        """What came after the last save is lost in a crash, and must not be guessed at."""
        self.work(seconds)
        self.session.save()
        self.desk.work(lost)
        self.desk.clock.wait(away)
        self.desk.restart(name)
        self.desk.store.database.pragma("synchronous = OFF")

    @invariant()
    def each_second_is_logged_or_still_open(self):
        self.session.save()
        days, logged = self.table(Kind.TIMESHEET), Counter()
        for day in days:
            logged[day["annotator"]] += Decimal(day["active_seconds"])
        still_open = {name: Decimal(s) for name, s in open_seconds(self.desk.store).items()}
        assert logged + Counter(still_open) == +self.owed
        assert days[: len(self.closed_days)] == self.closed_days
        self.closed_days = [d for d in days if d["date"] < str(self.desk.clock.now().date())]

    def teardown(self):
        try:
            days, visits = self.table(Kind.TIMESHEET), self.table(Kind.VISITS)
            for name in self.owed:
                own_days = [day for day in days if day["annotator"] == name]
                own = [visit for visit in visits if visit["annotator"] == name]
                standing = {
                    visit["sentence_id"]: int(visit["length"])
                    for visit in own
                    if (visit["action"], visit["undone"]) == ("confirm", "0")
                }
                assert total(own_days, "active_seconds") == total(own, "active_seconds")
                assert total(own_days, "sentences") == len(standing)
                assert total(own_days, "words") == sum(standing.values())
        finally:
            self.desk.store.close()
            shutil.rmtree(self.desk.folder)


def total(rows, column):
    return sum(Decimal(row[column]) for row in rows)


TestPayroll = Payroll.TestCase
TestPayroll.settings = settings(max_examples=15, stateful_step_count=25)
