"""Small corpora, and readers of what the product writes. All tags here are model-labelled."""

import csv
import json
import random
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


def untagged(sentence):
    return " ".join(pair.partition("/")[0] for pair in sentence.split())


UNTAGGED = [untagged(sentence) for sentence in TAGGED]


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


def invented_language(n_sentences, seed=0):
    """Sentences in which a word's ending and its neighbours give its tag away, but not always."""
    draw = random.Random(seed)
    endings = {"DET": "ae", "ADJ": "ei", "NOUN": "io", "VERB": "ou", "ADV": "ua"}

    def word(tag):
        stem = "".join(draw.choices("bdgklmnprst", k=1 if tag == "DET" else 2))
        return f"{stem}{draw.choice(endings[tag])}/{tag}"

    def tags():
        return draw.choices(list(endings), k=1) + draw.choices(
            ["DET NOUN", "DET ADJ NOUN", "VERB", "VERB ADV"], k=draw.randint(1, 7)
        )

    return [" ".join(map(word, " ".join(tags()).split())) for _ in range(n_sentences)]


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


def split(document):
    return [" ".join(sentence.words) for sentence in document.sentences]


def tagged(document):
    """In the form that `write_conllu` takes."""
    return [
        " ".join(
            f"{word}/{tag}" if tag else word for word, tag in zip(s.words, s.upos, strict=True)
        )
        for s in document.sentences
    ]


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
