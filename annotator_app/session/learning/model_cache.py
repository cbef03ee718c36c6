"""The last model and its best sentences, kept so that a project is ready as soon as it opens.

They are in the user's cache folder. Without them, the first sentence waits for the first training.
"""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

import numpy as np

from annotator_app.errors import UserError
from annotator_app.files.atomic_write import replacing
from annotator_app.files.user_folders import FOLDERS, own_name
from annotator_app.session.learning.encoded_project import EncodedProject
from annotator_app.session.learning.learning_job import compile_kernels
from annotator_app.session.learning.learning_loop import LearningLoop
from selection import Lesson, Ranking
from tagger import LayeredModel

_N_RANKED: Final = 20


class ModelCache:
    """Each method gives a job, which may run on any thread."""

    def __init__(self, project: Path, project_id: str) -> None:
        self.path = FOLDERS.user_cache_path / "models" / f"{own_name(project)}.roimodel"
        self._project_id = project_id

    def saving(self, loop: LearningLoop) -> Callable[[], None]:
        if (model := loop.model) is None:
            return lambda: None
        ranked = [
            (loop.sentence_ids[lease.sentence], lease.benefit, lease.cost, lease.seconds)
            for lease in loop.queue.upcoming(_N_RANKED)
            if lease.seconds is not None
        ]
        metadata = {
            "project": self._project_id,
            "tag_ids": json.dumps(_ids_known_to(model, loop.project)),
            "strategy": loop.serving.strategies[0].name,
            "ranked": json.dumps(ranked),
        }
        return lambda: self._save(model, metadata)

    def loading(self, loop: LearningLoop) -> Callable[[], Lesson | None]:
        """The job gives None if none fits the project, and raises `UserError` for damage."""
        project, index_of, strategy = loop.project, loop.index_of, loop.serving.strategies[0].name
        return lambda: self._load(project, index_of, strategy)

    def _save(self, model: LayeredModel, metadata: Mapping[str, str]) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as out:
                model.save(out.buffer, metadata)
        except (OSError, UserError, ValueError):
            logging.getLogger(__name__).warning("The model was not cached", exc_info=True)

    def _load(
        self, project: EncodedProject, index_of: Mapping[int, int], strategy: str
    ) -> Lesson | None:
        try:
            with self.path.open("rb") as file:
                model = LayeredModel.load(file)
        except OSError:
            return None
        except ValueError:
            with suppress(OSError):
                self.path.unlink()
            raise UserError("The cached model was damaged, so a new one is trained.") from None
        noted, tag_ids = model.metadata, json.dumps(_ids_known_to(model, project))
        if (noted.get("project"), noted.get("tag_ids")) != (self._project_id, tag_ids):
            return None
        compile_kernels(model.layers)
        ranked = json.loads(noted["ranked"]) if noted["strategy"] == strategy else []
        rows = [(index_of[n], *numbers) for n, *numbers in ranked if n in index_of]
        sentences, benefit, cost, seconds = np.array(rows).reshape(-1, 4).T
        ranking = Ranking(sentences.astype(np.int64), benefit, cost, seconds)
        return Lesson(model.plain, ranking, {}, layered=model)


def _ids_known_to(model: LayeredModel, project: EncodedProject) -> dict[str, Sequence[int]]:
    sizes = [len(layer.values) for layer in model.layers]
    sizes += [0] * len(project.tag_ids)
    return {layer: ids[:n] for (layer, ids), n in zip(project.tag_ids.items(), sizes, strict=False)}
