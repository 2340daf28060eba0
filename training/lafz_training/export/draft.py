"""A bundle while it is being written."""

import lzma
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx

from lafz.bundles.bundle import Bundle, file_digest, read_bundle
from lafz.bundles.manifest import (
    FORMAT_VERSION,
    MANIFEST,
    Blend,
    Config,
    Manifest,
    Scores,
    Stages,
    Task,
)
from lafz.common.atomic import replacing_path
from lafz_training.data.labelled import LabelledTask
from lafz_training.export.graphs import ExportError
from lafz_training.sections import CommonRecipe, TaskRecipe


@dataclass
class Draft:
    folder: Path
    manifest: Manifest

    def write_text(self, name: str, text: str) -> None:
        (self.folder / name).write_bytes(lzma.compress(text.encode()))

    def write_table(self, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        self.write_text(name, "".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]))

    def update(self, **fields: Any) -> None:
        self.manifest = Manifest.model_validate({**dict(self.manifest), **fields})

    def add_component(self, config: Config) -> None:
        self.update(components={**self.manifest.components, config.key: config.model_dump()})

    def set_scores(self, scores: Scores) -> None:
        self.update(scores=_rounded(scores))

    def task_graph(self, name: str) -> Path:
        return self.folder / f"classifier-{name}.onnx"

    def add_task(
        self,
        name: str,
        learnt: LabelledTask,
        recipe: TaskRecipe,
        scores: Scores,
        blend: Blend | None = None,
    ) -> None:
        learner = learner_beside(graph := self.task_graph(name))
        task = Task(
            labels=learnt.labels,
            graph=graph.name,
            learner=learner.name if learner.exists() else None,
            stages=_stages(graph),
            head=head_beside(graph).name if head_beside(graph).exists() else None,
            blend=blend,
            harmless=recipe.harmless,
            categories=list(learnt.categories),
            languages=recipe.languages,
            emoji=learnt.emoji,
            scores=_rounded(scores),
            source=recipe.source,
        )
        self.update(tasks={**self.manifest.tasks, name: task})

    def seal(self) -> Bundle:
        """The bundle as it stands, ready to be loaded."""
        files = sorted(path for path in self.folder.iterdir() if path.name != MANIFEST)
        self.update(files={path.name: file_digest(path) for path in files})
        (self.folder / MANIFEST).write_bytes(
            self.manifest.model_dump_json(indent=1).encode() + b"\n"
        )
        return read_bundle(self.folder)


def learner_beside(classifier: Path) -> Path:
    return classifier.with_name(classifier.name.replace("classifier", "learner", 1))


def head_beside(classifier: Path) -> Path:
    return classifier.with_name(classifier.name.replace("classifier", "head", 1)).with_suffix(
        ".npz"
    )


def _stages(path: Path) -> Stages | None:
    inputs = onnx.load(path, load_external_data=False).graph.input
    widths = [
        one.type.tensor_type.shape.dim[1].dim_value for one in inputs if "windows" in one.name
    ]
    return Stages(count=len(widths), width=widths[0]) if widths else None


def recorded_settings(recipe: CommonRecipe) -> dict[str, Any]:
    """Return the recipe to record in a manifest. The sources and the licence are stored apart."""
    return recipe.model_dump(mode="json", exclude={"sources", "licence"})


def new_manifest(recipe: CommonRecipe, **fields: Any) -> Manifest:
    return Manifest(
        format_version=FORMAT_VERSION,
        name=recipe.name,
        language=recipe.language,
        precedence=recipe.precedence,
        sources=recipe.sources,
        licence=recipe.licence,
        recipe=recorded_settings(recipe),
        files={},
        **fields,
    )


def check_destination(destination: Path) -> None:
    """Refuse a destination that holds any file which is not part of an earlier bundle."""
    if not destination.exists():
        return
    bundle_files = (
        {MANIFEST, *read_bundle(destination).manifest.files}
        if (destination / MANIFEST).exists()
        else set()
    )
    if others := sorted(
        path.name for path in destination.iterdir() if path.name not in bundle_files
    ):
        raise ExportError(f"{destination} holds {others[0]}, which is no part of a model; move it.")


@contextmanager
def drafting(destination: Path, manifest: Manifest) -> Iterator[Draft]:
    """Give a draft of a bundle, which replaces `destination` only if the block succeeds."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with replacing_path(destination) as folder:
        folder.mkdir()
        yield (draft := Draft(folder, manifest))
        draft.seal()
        check_destination(destination)


def _rounded(scores: Scores) -> Scores:
    return {name: round(score, 2) for name, score in scores.items()}
