"""Load the bundles that the settings ask for."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from lafz.bundles.bundle import Bundle, find_bundles, read_bundle, verify
from lafz.errors import BundleError, LafzError, SettingError
from lafz.jobs.classifier_model import ClassifierModel
from lafz.jobs.deferred import DeferredModel
from lafz.jobs.encoder_model import EncoderModel
from lafz.jobs.model import Model
from lafz.jobs.served import ServedModel
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import Runtime

logger = logging.getLogger(__name__)


def load_models(
    folders: Iterable[Path],
    exclude: Collection[str],
    runtime: Runtime,
    cache: CnnvecCache,
    defer: bool = False,
) -> list[ServedModel]:
    """The CoCNNs, then the BERTs, each in the order of `folders`.

    `exclude` holds names of models and `model:task` pairs.
    """
    bundles = [read_bundle(folder) for folder in find_bundles(folders)]
    _check_names(bundles, exclude)
    bundles = [bundle for bundle in bundles if bundle.manifest.name not in exclude]
    if not bundles:
        raise SettingError("LAFZ_EXCLUDE leaves no model to serve.")
    bundles.sort(key=lambda bundle: bundle.manifest.encoder is not None)
    for bundle in bundles:
        verify(bundle)
    load = partial(load_model, exclude=exclude, runtime=runtime, cache=cache)
    if defer:
        return [DeferredModel(b, _tasks(b, exclude), runtime.provider, load) for b in bundles]
    # ONNX Runtime computes one model's CNNvecs while Python reads another's lexicon.
    with ThreadPoolExecutor() as pool:
        return list(pool.map(load, bundles))


def load_model(
    bundle: Bundle, exclude: Collection[str], runtime: Runtime, cache: CnnvecCache
) -> ServedModel:
    name, tasks = bundle.manifest.name, _tasks(bundle, exclude)
    model: ServedModel
    try:
        if encoder := bundle.manifest.encoder:
            model = EncoderModel(bundle, encoder, runtime, tasks)
        elif bundle.manifest.jobs == ["classify"]:
            model = ClassifierModel(bundle, runtime, tasks)
        else:
            model = Model(bundle, runtime, cache, tasks)
    except LafzError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise BundleError(f"The model in {bundle.folder} cannot be loaded: {error!r}") from error
    logger.info("Loaded %s (CNNvecs: %s).", name, model.cnnvec_source or "none")
    return model


def _tasks(bundle: Bundle, exclude: Collection[str]) -> list[str]:
    manifest = bundle.manifest
    return [task for task in manifest.tasks if f"{manifest.name}:{task}" not in exclude]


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
