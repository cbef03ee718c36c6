"""`layers`: changing what a project is annotated in."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Annotated

import typer

from annotator_app.cli import options
from annotator_app.cli.locking import changing
from annotator_app.cli.terminal import progress_bar, warn
from annotator_app.corpus.layers import Layer, named, parse_layers
from annotator_app.corpus.tags.tagset import Tagset, load_tagset
from annotator_app.errors import UserError
from annotator_app.project.importing import layer_for_tagset
from annotator_app.project.layers import change_layers
from annotator_app.project.store import Store


def load_tagset_for(name: str, layers: Sequence[Layer]) -> Tagset:
    if not any(layer.has_tagset for layer in layers):
        raise UserError("--tagset is for a new layer upos or xpos, and there is none.")
    return load_tagset(name)


def layers_command(
    project: options.Project,
    layers: Annotated[
        str | None,
        typer.Argument(metavar="[L,...]", help=f"All that it is to have, of: {', '.join(Layer)}."),
    ] = None,
    tagset: options.TagsetName = None,
    show: Annotated[
        str | None,
        typer.Option(metavar="L,...", help="Imported layers to show without editing, or none."),
    ] = None,
) -> None:
    """Say which layers a project is annotated in, or change them.

    Confirmed sentences come back for a new layer only. A layer that is left out keeps its work.

    \b
    Examples:
      roi-annotator layers work.roi
      roi-annotator layers work.roi upos,feats,lemma
      roi-annotator layers work.roi --show xpos
    """
    if layers is None and show is None and tagset is None:
        with Store.open(project) as store:
            print(named(store.layers()))
        return
    shown = () if show is None or show.strip().lower() == "none" else parse_layers(show)
    with changing(project, "layers") as store:
        wanted = store.layers() if layers is None else parse_layers(layers)
        tagsets, added = {}, [layer for layer in wanted if layer not in store.layers()]
        if tagset and (layer := layer_for_tagset(tags := load_tagset_for(tagset, added), added)):
            warn(tags.warnings)
            tagsets[layer] = tags
        with progress_bar("Changing the layers") as progress:
            change = change_layers(store, wanted, tagsets, datetime.now().astimezone(), progress)
        if show is not None:
            store.save_settings(replace(store.settings(), shown_layers=shown))
    print(change.summary())
