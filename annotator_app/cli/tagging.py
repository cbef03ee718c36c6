"""Commands that put a tagger to work on other text."""

from pathlib import Path
from typing import Annotated

import typer

from annotator_app.cli import options
from annotator_app.cli.terminal import progress_bar, warn
from annotator_app.corpus.reading import joined
from annotator_app.corpus.writers import writer_for
from annotator_app.project.exporting import Export
from annotator_app.project.store import Store
from annotator_app.wording import counted


def tag(
    project: options.Project,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file, a folder, or nltk:NAME.")],
    out: options.Out,
    file_format: options.Format = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    header: options.Header = None,
    columns: options.Columns = None,
    tokenizer: options.Tokenizing = None,
) -> None:
    """Tag other text with the project's tagger."""
    writer = writer_for(out)
    with Store.open(project) as store:
        from annotator_app.session.autotagging import Autotagger

        column = store.settings().column
        layout = options.layout_of(column, separator, header, columns, tokenizer)
        document = joined(options.read([file], file_format, encoding, layout), file.name)
        with progress_bar("Training") as progress:
            tagger = Autotagger(store, progress)
    (written := Export(writer, column)).write(out, tagger.tag(document.sentences, column))
    warn([*document.notes, *written.warnings()])
    print(f"Wrote {counted(len(document.sentences), 'sentence')}, {column} predicted, to {out}.")


def register(app: typer.Typer) -> None:
    app.command("tag")(tag)
