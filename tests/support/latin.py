"""A few Latin sentences in every layer. Their annotation is model-labelled."""

import numpy as np

from annotator_app.corpus.layers import Layer
from annotator_app.session.learning.encoded_project import tagger_layer
from tagger import NO_TAG, Text

FOUR = (Layer.UPOS, Layer.XPOS, Layer.FEATS, Layer.LEMMA)
_ROWS = """
    puella NOUN n-s---fn- Case=Nom|Gender=Fem|Number=Sing puella girl
    puellam NOUN n-s---fa- Case=Acc|Gender=Fem|Number=Sing puella girl
    puellae NOUN n-p---fn- Case=Nom|Gender=Fem|Number=Plur puella girls
    nauta NOUN n-s---mn- Case=Nom|Gender=Masc|Number=Sing nauta sailor
    nautam NOUN n-s---ma- Case=Acc|Gender=Masc|Number=Sing nauta sailor
    rosa NOUN n-s---fn- Case=Nom|Gender=Fem|Number=Sing rosa rose
    rosam NOUN n-s---fa- Case=Acc|Gender=Fem|Number=Sing rosa rose
    rosas NOUN n-p---fa- Case=Acc|Gender=Fem|Number=Plur rosa roses
    aquam NOUN n-s---fa- Case=Acc|Gender=Fem|Number=Sing aqua water
    amat VERB v3spia--- Number=Sing|Person=3|Tense=Pres amo loves
    portat VERB v3spia--- Number=Sing|Person=3|Tense=Pres porto carries
    portant VERB v3ppia--- Number=Plur|Person=3|Tense=Pres porto carry
    laudat VERB v3spia--- Number=Sing|Person=3|Tense=Pres laudo praises
    non PART d-------- _ non not
    . PUNCT u-------- _ . .
"""
ANALYSES = {
    form: dict(zip(Layer, values, strict=True))
    for form, *values in map(str.split, _ROWS.strip().split("\n"))
}
SENTENCES = [
    "puella rosam amat .",
    "nauta aquam portat .",
    "puellae rosas non portant .",
    "nauta puellam laudat .",
    "puella nautam non amat .",
    "puella aquam portat .",
]


def write_latin(path, sentences=SENTENCES, layers=FOUR, n_annotated=None):
    """CoNLL-U, in which the first sentences, or all, have those layers."""
    lines = []
    for number, sentence in enumerate(sentences):
        lines += f"# sent_id = s{number}", f"# text = {sentence}"
        for place, form in enumerate(sentence.split(), 1):
            is_annotated = n_annotated is None or number < n_annotated
            given = {layer: ANALYSES[form][layer] for layer in layers if is_annotated}
            lemma, upos, xpos, feats = (
                given.get(n, "_") for n in ("lemma", "upos", "xpos", "feats")
            )
            misc = f"Gloss={given['gloss']}" if "gloss" in given else "_"
            lines.append(
                "\t".join([str(place), form, lemma, upos, xpos, feats, "_", "_", "_", misc])
            )
        lines.append("")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")
    return path


def right(sentence, layers=FOUR):
    """As a JSONL export has it."""
    return {layer: [ANALYSES[form][layer] for form in sentence.split()] for layer in layers}


def annotate(desk, seconds=10, **others):
    """Mend and confirm the open sentence. `others` has further values by form and layer."""
    session = desk.session
    for place, form in enumerate(desk.current.sentence.words):
        tags = ANALYSES[form] | others.get(form, {})
        desk.editor.move_to(place)
        session.set_tags({layer: tags[layer] for layer in session.layers})
    desk.work(seconds)
    desk.editor.confirm()


def encoded(tagged, untagged=(), layers=tuple(Layer)):
    """For the libraries: a text, its tags with a row for each layer, and the layers."""
    text = Text.from_sentences(sentence.split() for sentence in (*tagged, *untagged))
    forms = " ".join(tagged).split()
    rows = [[ANALYSES[form][layer] for form in forms] for layer in layers]
    described = [tagger_layer(n, sorted(set(row))) for n, row in zip(layers, rows, strict=True)]
    tags = np.full((len(layers), text.n_words), NO_TAG)
    tags[:, : len(forms)] = [
        [layer.index[value] for value in row] for layer, row in zip(described, rows, strict=True)
    ]
    return text, tags, described
