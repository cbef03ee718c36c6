"""Small corpora, and readers of what the product writes. All tags here are model-labelled."""

import csv
import json
from dataclasses import replace

from annotator_app.corpus.reading import read_documents
from annotator_app.corpus.tagset import load_tagset
from annotator_app.project.importing import ExistingTags, Import, create_project
from annotator_app.project.store import Store

TAGGED = [
    "the/DET ferry/NOUN left/VERB early/ADV ./PUNCT",
    "the/DET tide/NOUN turns/VERB slowly/ADV ./PUNCT",
    "a/DET gull/NOUN sat/VERB on/ADP the/DET wall/NOUN ./PUNCT",
    "we/PRON waited/VERB by/ADP the/DET gate/NOUN ./PUNCT",
    "a/DET cold/ADJ wind/NOUN rose/VERB ./PUNCT",
    "she/PRON lit/VERB the/DET lamp/NOUN ./PUNCT",
]
GOLD = dict(pair.split("/") for sentence in TAGGED for pair in sentence.split())
UNTAGGED = [" ".join(pair.split("/")[0] for pair in sentence.split()) for sentence in TAGGED]


def write_conllu(path, sentences):
    """From strings of word/TAG or word. Sentence n is called s<n>."""
    lines = []
    for number, sentence in enumerate(sentences):
        lines.append(f"# sent_id = s{number}")
        for place, pair in enumerate(sentence.split(), 1):
            word, _, tag = pair.partition("/")
            lines.append(f"{place}\t{word}\t_\t{tag or '_'}" + "\t_" * 6)
        lines.append("")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")
    return path


def make_project(
    folder, sentences=UNTAGGED, existing_tags="suggestions", tagset="upos", **settings
):
    documents = read_documents([write_conllu(folder / "corpus.conllu", sentences)])
    path = folder / "work.roi"
    imported = Import(documents, existing_tags=ExistingTags(existing_tags))
    create_project(path, imported, load_tagset(tagset))
    with Store.open(path) as store:
        store.save_settings(replace(store.settings(), **settings))
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
