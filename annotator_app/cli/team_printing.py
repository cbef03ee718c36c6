"""Agreement, disputes and decisions, as text and as JSON."""

import json
from typing import Final

from annotator_app.cli.terminal import print_table
from annotator_app.project.store import Store
from annotator_app.project.team.agreement import NO_OVERLAP, Agreement
from annotator_app.project.team.disputes import Dispute, decisions, open_disputes
from annotator_app.wording import counted

_CONFUSIONS_SHOWN: Final = 15


def print_agreement(found: Agreement, *, as_json: bool) -> None:
    if as_json:
        pairs = [
            {
                "annotators": [pair.first, pair.second],
                "words": pair.n_words,
                "agreement": pair.agreement,
                "kappa": pair.kappa,
                "confusion": [[*tags, n] for tags, n in sorted(pair.confusion.items())],
            }
            for pair in found.pairs
        ]
        overall = {"words": found.n_words, "agreement": found.agreement, "alpha": found.alpha}
        print(json.dumps(overall | {"pairs": pairs}))
    elif not found.pairs:
        print(NO_OVERLAP)
    else:
        print(found.summary(), end="\n\n")
        headings, rows = found.table()
        print_table([headings, *rows])
        confused = sorted((-n, tags) for tags, n in found.confusion.items() if tags[0] != tags[1])
        rows = [[" or ".join(tags), f"{-n:,}"] for n, tags in confused[:_CONFUSIONS_SHOWN]]
        if rows:
            print_table([["Most confused", "Times"], *rows])


def print_decisions(store: Store, *, as_json: bool) -> None:
    made = decisions(store)
    if as_json:
        print(json.dumps({"decisions": [each._asdict() for each in made]}))
        return
    for each in made:
        print(f"{each.when}  {each.decided_by} chose {each.outcome}")
        print(f"    for {each.matter}, of {each.versions}")
    print(f"{counted(len(made), 'decision')}.")


def print_disputes(store: Store, *, as_json: bool) -> None:
    found = open_disputes(store)
    if as_json:
        print(json.dumps({"disputes": list(map(_as_json, found))}))
        return
    for dispute in found:
        print(f"{dispute.name}  {dispute.kind}: {dispute.matter}")
        for sentence in map(store.sentence, dispute.sentence_ids):
            pairs = zip(sentence.word_ids, sentence.words, strict=True)
            print(" ", *(f"[{w}]" if f"word-{n}" == dispute.name else w for n, w in pairs))
        for number, version in enumerate(dispute.versions, 1):
            print(f"    {number}  {version.title}  ({version.holders})")
    print(f"{counted(len(found), 'open dispute')}.")


def _as_json(dispute: Dispute) -> dict[str, object]:
    return {
        "id": dispute.name,
        "subject": dispute.subject,
        "sentence_number": dispute.sentence_number,
        "matter": dispute.matter,
        "versions": [{"title": v.title, "annotators": v.authors} for v in dispute.versions],
    }
