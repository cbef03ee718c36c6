"""The demo project: a story whose opening has model-labelled tags."""

from importlib.resources import as_file, files
from pathlib import Path

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_documents
from annotator_app.corpus.tags.tagset import load_tagset
from annotator_app.errors import Progress, file_errors, no_progress
from annotator_app.project.importing import ExistingTags, Import, create_project


def create_demo(path: Path, progress: Progress = no_progress) -> None:
    documents = []
    for name, file_format in (("island-tagged.conllu", "conllu"), ("island.txt", "lines")):
        with as_file(files("resources") / "demo" / name) as source:
            documents += read_documents([source], file_format)
    with file_errors("create", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    imported = Import(documents, existing_tags=ExistingTags.CONFIRMED)
    create_project(path, imported, {Layer.UPOS: load_tagset("upos")}, progress)
