"""Describe a text classifier that Hugging Face's exporter wrote, as if it were a bundle.

Only its JSON files and its graph are read. No code from the folder is run.
"""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PositiveInt, ValidationError

from lafz.bundles.manifest import FORMAT_VERSION, SEVERAL_LANGUAGES, Config, Manifest, Task
from lafz.errors import BundleError, describe_faults

GRAPH, TOKENIZER, CONFIG = "model.onnx", "tokenizer.json", "config.json"
PARTS = GRAPH, TOKENIZER, CONFIG

_EXPORT = "optimum-cli export onnx --task text-classification --model MODEL FOLDER"
_USUAL_LENGTH = 512
_NO_LIMIT = 10**6  # a tokenizer that states no limit has a far larger number
# These number their positions from after the padding token's id.
_OFFSET_POSITIONS = {"roberta", "xlm-roberta", "camembert", "mpnet", "longformer", "data2vec-text"}


class ExportedConfig(Config):
    key = "exported"

    max_tokens: PositiveInt
    multi_label: bool


class _ModelConfig(BaseModel):
    id2label: dict[int, str] = {0: "LABEL_0", 1: "LABEL_1"}  # transformers leaves these out
    problem_type: str | None = None
    model_type: str = "unknown"
    max_position_embeddings: int | None = None
    pad_token_id: int | None = None


class _TokenizerConfig(BaseModel):
    model_max_length: float = _NO_LIMIT


def exported_files(folder: Path) -> list[str]:
    if missing := [name for name in PARTS if not (folder / name).is_file()]:
        raise unusable(folder, f"it has no {' and no '.join(missing)}")
    weights = (path.name for path in folder.glob(f"{GRAPH}[._]data"))
    return [*PARTS, *weights]


def exported_manifest(folder: Path, files: dict[str, str]) -> Manifest:
    """The model and its one task both take the folder's name."""
    config = _read(folder, CONFIG, _ModelConfig)
    labels = [config.id2label.get(index) for index in range(len(config.id2label))]
    if not labels or None in labels or len(set(labels)) < len(labels):
        raise unusable(folder, f"id2label in {CONFIG} must give each of 0, 1, 2... its own label")
    if config.problem_type == "regression":
        raise unusable(folder, f"{CONFIG} says that it is for regression, and not for labels")
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", folder.resolve().name).strip("._-")
    if not name:
        raise BundleError(
            f"Give the folder {folder} a name in Latin letters, for the model's name."
        )
    is_multi_label = config.problem_type == "multi_label_classification" or len(labels) == 1
    settings = ExportedConfig(max_tokens=_max_tokens(folder, config), multi_label=is_multi_label)
    return Manifest(
        format_version=FORMAT_VERSION,
        name=name,
        language=SEVERAL_LANGUAGES,
        script="",
        normal_form=1,
        architecture=config.model_type,
        components={settings.key: settings.model_dump()},
        tasks={name: Task(labels=list(map(str, labels)), graph=GRAPH, scores={})},
        licence="Not stated.",
        recipe={},
        files=files,
    )


def unusable(folder: Path, cause: str) -> BundleError:
    return BundleError(
        f"The model in {folder} cannot be used: {cause}. A folder with no manifest.json must be "
        f"as `{_EXPORT}` writes it."
    )


def _max_tokens(folder: Path, config: _ModelConfig) -> int:
    limits, name = [], "tokenizer_config.json"
    if (folder / name).is_file():
        limits.append(int(min(_read(folder, name, _TokenizerConfig).model_max_length, _NO_LIMIT)))
    if positions := config.max_position_embeddings:
        offset = (config.pad_token_id or 1) + 1 if config.model_type in _OFFSET_POSITIONS else 0
        limits.append(positions - offset)
    return min((limit for limit in limits if 0 < limit < _NO_LIMIT), default=_USUAL_LENGTH)


def _read(folder: Path, name: str, kind: type[BaseModel]) -> Any:
    try:
        return kind.model_validate(json.loads((folder / name).read_bytes()))
    except ValidationError as error:
        raise unusable(folder, f"{name} is invalid ({describe_faults(error.errors())})") from error
    except (OSError, ValueError) as error:
        raise unusable(folder, f"{name} cannot be read ({error})") from error
