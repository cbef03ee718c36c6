"""A lead's project, and the desks of those whom it is handed out to."""

import json

from tests.support.desk import Desk
from tests.support.samples import GOLD, read_csv, read_jsonl


class Team:
    def __init__(self, cli, path):
        self.cli, self.path, self.folder = cli, path, path.parent / "out"
        self.desks = []

    def hand_out(self, *names, options=("--overlap", 1)):
        before = set(self.folder.glob("*.roi"))
        self.cli("hand-out", self.path, self.folder, *names, *options)
        paths = sorted(set(self.folder.glob("*.roi")) - before)
        return [self.open(path, name) for path, name in zip(paths, names, strict=True)]

    def open(self, path=None, annotator="lead"):
        self.desks.append(Desk.of(path or self.path, annotator))
        return self.desks[-1]

    def merge(self, *desks, **options):
        for desk in desks:
            desk.session.save()
        return self.cli("merge", self.path, *(desk.path for desk in desks), **options)

    def disputes(self):
        return json.loads(self.cli("disputes", self.path, "--json"))["disputes"]

    def versions(self):
        return [{v["title"]: v["annotators"] for v in d["versions"]} for d in self.disputes()]

    def decide(self, *choice, dispute=0, **options):
        name = self.disputes()[dispute]["id"]
        return self.cli("adjudicate", self.path, name, "--annotator", "judge", *choice, **options)

    def exported(self):
        self.cli("export", self.path, out := self.path.with_suffix(".jsonl"))
        return read_jsonl(out)

    def log(self):
        self.cli("timings", self.path, out := self.path.with_suffix(".csv"))
        return read_csv(out)


def confirm(desk, sentence_id=None, seconds=10, **tags):
    """With the samples' tags, but for those given by word. X for a word that has neither."""
    if sentence_id:
        desk.session.review(sentence_id)
    for place, word in enumerate(desk.current.sentence.words):
        desk.editor.move_to(place)
        desk.editor.choose(tags.get(word) or GOLD.get(word, "X"))
    desk.work(seconds)
    desk.editor.confirm()
