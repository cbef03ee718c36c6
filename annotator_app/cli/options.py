"""Arguments and options that commands share."""

from typing import Annotated

import typer

from annotator_app.corpus.sentence import Column

ColumnOption = Annotated[Column, typer.Option(help="The CoNLL-U column that holds the tags.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
