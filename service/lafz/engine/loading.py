"""Open the bundles that the settings ask for."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lafz.bundles.bundle import SHIPPED, Bundle, find_bundles, read_bundle, verify
from lafz.bundles.components import DetectorConfig
from lafz.engine.model import Model
from lafz.errors import BundleError, SettingError
from lafz.runtime.components import Components
from lafz.runtime.detection.detector import Detector
from lafz.runtime.sessions.graphs import Runtime
from lafz.runtime.storage.cnnvec_cache import CnnvecCache

logger = logging.getLogger(__name__)


def open_models(
    folders: Iterable[Path],
    exclude: Collection[str],
    runtime: Runtime,
    cache: CnnvecCache,
    cache_dir: Path | None = None,
) -> list[Model]:
    """Open the bundles, sorted by precedence and then by the order of `folders`.

    `exclude` holds names of models, and `model:task` pairs.
    """
    bundles = _without_replaced([read_bundle(folder) for folder in find_bundles(folders)])
    _check_names(bundles, exclude)
    bundles = [bundle for bundle in bundles if bundle.manifest.name not in exclude]
    if all(DetectorConfig.is_in(bundle.manifest) for bundle in bundles):
        raise SettingError("LAFZ_EXCLUDE leaves no model to serve.")
    bundles.sort(key=lambda bundle: bundle.manifest.precedence)
    # A command needs one shipped model, and so checks that one when it loads.
    for bundle in bundles:
        if bundle.folder.parent != SHIPPED or DetectorConfig.is_in(bundle.manifest):
            verify(bundle)
    detector = _detector(bundles, cache_dir)
    return [
        Model(Components(_without(exclude, b), runtime, cache, detector, cache_dir))
        for b in bundles
    ]


def _without_replaced(bundles: Sequence[Bundle]) -> list[Bundle]:
    """Drop each shipped bundle whose name one of the user's bundles has too."""
    users_names = {b.manifest.name for b in bundles if b.folder.parent != SHIPPED}
    return [b for b in bundles if b.folder.parent != SHIPPED or b.manifest.name not in users_names]


def _detector(bundles: Sequence[Bundle], cache_dir: Path | None) -> Detector:
    return Detector(next((b for b in bundles if DetectorConfig.is_in(b.manifest)), None), cache_dir)


def load_every_job(models: Sequence[Model]) -> None:
    # ONNX Runtime computes one model's CNNvecs while Python reads another's lexicon.
    with ThreadPoolExecutor() as pool:
        list(pool.map(_load_jobs, models))


def _load_jobs(model: Model) -> None:
    for job in model.jobs:
        model.answerer(job)
    logger.info("Loaded %s (CNNvecs: %s).", model.name, model.components.cnnvec_source or "none")


def _without(exclude: Collection[str], bundle: Bundle) -> Bundle:
    name, tasks = bundle.manifest.name, bundle.manifest.tasks
    return bundle.with_tasks([task for task in tasks if f"{name}:{task}" not in exclude])


def _check_names(bundles: Sequence[Bundle], exclude: Collection[str]) -> None:
    manifests = [bundle.manifest for bundle in bundles]
    for name, count in Counter(manifest.name for manifest in manifests).items():
        if count > 1:
            folders = " and ".join(str(b.folder) for b in bundles if b.manifest.name == name)
            raise BundleError(f"The models in {folders} share the name {name}; rename one.")
    # A misspelt name would leave in service the very model that was meant to be out of it.
    names = {m.name for m in manifests} | {
        f"{m.name}:{task}" for m in manifests for task in m.tasks
    }
    if unknown := sorted(set(exclude) - names):
        offer = ", ".join(sorted(names))
        raise SettingError(f"LAFZ_EXCLUDE names {', '.join(unknown)}, which is not among {offer}.")
