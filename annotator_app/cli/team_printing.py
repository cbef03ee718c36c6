"""Agreement, disputes and decisions, as text and as JSON."""

import json
from collections.abc import Mapping
from typing import Final

from annotator_app.cli.terminal import print_table
from annotator_app.corpus.layers import Layer
from annotator_app.project.store import Store
from annotator_app.project.team.agreement import NO_OVERLAP, Agreement
from annotator_app.project.team.disputes import Dispute, decisions, open_disputes
from annotator_app.wording import counted

_CONFUSIONS_SHOWN: Final = 15


def print_agreement(by_layer: Mapping[Layer, Agreement], *, as_json: bool) -> None:
    if as_json:
        layers = {layer: _agreement_as_json(found) for layer, found in by_layer.items()}
        print(json.dumps(next(iter(layers.values())) | {"layers": layers}))
    elif not any(found.pairs for found in by_layer.values()):
        print(NO_OVERLAP)
    else:
        for layer, found in by_layer.items():
            if found.pairs:
                print(f"{layer.heading}: " * (len(by_layer) > 1) + found.summary(), end="\n\n")
                _print_pairs(found)


def _print_pairs(found: Agreement) -> None:
    headings, rows = found.table()
    print_table([headings, *rows])
    confused = sorted((-n, tags) for tags, n in found.confusion.items() if tags[0] != tags[1])
    if rows := [[" or ".join(tags), f"{-n:,}"] for n, tags in confused[:_CONFUSIONS_SHOWN]]:
        print_table([["Most confused", "Times"], *rows])


def _agreement_as_json(found: Agreement) -> dict[str, object]:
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
    return {
        "words": found.n_words,
        "agreement": found.agreement,
        "alpha": found.alpha,
        "pairs": pairs,
    }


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
            print(" ", *(f"[{w}]" if (dispute.layer, n) == dispute.key else w for n, w in pairs))
        for number, version in enumerate(dispute.versions, 1):
            print(f"    {number}  {version.title}  ({version.holders})")
    print(f"{counted(len(found), 'open dispute')}.")


def _as_json(dispute: Dispute) -> dict[str, object]:
    return {
        "id": dispute.name,
        "subject": dispute.subject,
        "sentence_number": dispute.sentence_number,
        "matter": dispute.matter,
        "layer": dispute.layer,
        "versions": [{"title": v.title, "annotators": v.authors} for v in dispute.versions],
    }
