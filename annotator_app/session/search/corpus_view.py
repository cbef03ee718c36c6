"""Reading any sentence or word of the project. This changes nothing."""

from annotator_app.corpus.layers import Layer
from annotator_app.project import browsing
from annotator_app.project.records import Mark, SourceFile, StoredSentence
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.search.evidence import EvidenceFinder
from annotator_app.session.search.tagged_text import TaggedText
from annotator_app.session.state import SessionState


class CorpusView:
    def __init__(self, state: SessionState) -> None:
        self._store, self._loop, self._state = state.store, state.loop, state
        self.evidence, self.usage = EvidenceFinder(state), state.usage

    @property
    def revision(self) -> int:
        """It grows with each change to tags, words or the tagset."""
        return self._loop.revision

    def tagged_text(self, layer: Layer | None = None) -> TaggedText:
        """In the first layer, unless another is named."""
        return TaggedText(self._state, layer or next(iter(self._loop.tagsets)))

    def sentence(self, sentence_id: int) -> StoredSentence:
        return self._store.sentence(sentence_id)

    def __contains__(self, sentence_id: int) -> bool:
        return sentence_id in self._loop.index_of

    def index_of(self, sentence_id: int) -> int:
        """In corpus order."""
        return self._loop.index_of[sentence_id]

    def sentence_ids(self, wanted: browsing.Filter) -> list[int]:
        return browsing.sentence_ids(self._store, wanted)

    def credits_of(self, sentence_id: int) -> browsing.Credits:
        return browsing.credits_of(self._store, sentence_id)

    def annotators(self) -> list[str]:
        return browsing.annotators(self._store)

    def sources(self) -> list[SourceFile]:
        return self._store.sources()

    def checked_words(self) -> set[Place]:
        return {Place(*row) for row in browsing.marked_words(self._store, Mark.CHECKED)}

    def lexicon_size(self) -> tuple[str, int]:
        """Its name, and how many words it has."""
        name, entries = self._store.lexicon() or ("", {})
        return name, len(entries)

    def lexicon_tags(self, word: str, layer: Layer) -> list[str]:
        project = self._loop.project
        dictionary = project.lexicon.dictionaries[list(project.tagsets).index(layer)]
        return [project.tagsets[layer].names[n] for n in dictionary.tags_of(word)]
