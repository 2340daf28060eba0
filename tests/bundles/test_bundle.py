import json
import shutil
import zlib

import pytest

from lafz.bundles.bundle import SHIPPED, file_digest, find_bundles, read_bundle
from lafz.engine.loading import load_every_job, open_models
from lafz.errors import BundleError, SettingError
from lafz.runtime.sessions.graphs import Runtime
from lafz.runtime.storage.cnnvec_cache import CnnvecCache
from tests.samples import FIRST_FORMAT_BUNDLE


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny.bundle, tmp_path / "mine")


def load(*folders, exclude=()):
    load_every_job(models := open_models(folders, exclude, Runtime(), CnnvecCache()))
    return models


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_each_damaged_or_missing_file_is_refused_by_name(copy):
    for file in list(copy.iterdir()):
        whole = file.read_bytes()
        file.write_bytes(whole[:-9])
        with pytest.raises(BundleError, match=f"mine is damaged: {file.name}"):
            load(copy.parent)
        file.unlink()
        with pytest.raises(BundleError, match=f"mine is damaged: {file.name}"):
            load(copy.parent)
        file.write_bytes(whole)


def test_a_newer_format_asks_for_an_upgrade(copy):
    (copy / "manifest.json").write_text('{"format_version": 99}')
    with pytest.raises(BundleError, match=r"mine has format version 99.*Upgrade"):
        load(copy)


def test_a_manifest_cannot_name_a_file_outside_its_folder(copy):
    edit_manifest(copy, lambda manifest: manifest["files"].update({"../other": "0"}))
    with pytest.raises(BundleError, match="is invalid"):
        load(copy)


def test_a_newer_normal_form_asks_for_an_upgrade(copy):
    edit_manifest(copy, lambda manifest: manifest.update(normal_form=99))
    with pytest.raises(BundleError, match=r"mine has normal form version 99.*Upgrade"):
        load(copy)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda components: components.pop("ngrams"), "does not list the component ngrams"),
        (lambda components: components["spelling"].pop("sounds"), r"spelling is invalid \(sounds"),
    ],
)
def test_a_component_that_a_job_needs_is_refused_by_name(copy, change, cause):
    edit_manifest(copy, lambda manifest: change(manifest["components"]))
    with pytest.raises(BundleError, match=cause):
        load(copy)


def test_a_bundle_offers_the_jobs_of_its_components(copy):
    edit_manifest(copy, lambda manifest: manifest["components"].pop("next_word"))
    (model,) = load(copy)
    assert [job.name for job in model.jobs] == ["spellcheck", "classify"]


@pytest.mark.parametrize("field", ["jobs", "network", "spelling", "format_version"])
@pytest.mark.parametrize("value", [None, "text", 7.5])
def test_a_damaged_manifest_of_an_old_format_is_refused(tmp_path, field, value):
    old = shutil.copytree(FIRST_FORMAT_BUNDLE, tmp_path / "mine")
    edit_manifest(old, lambda manifest: manifest.update({field: value}))
    with pytest.raises(BundleError, match="mine is damaged"):
        load(old)


def test_a_graph_that_cannot_run_is_refused_at_start(copy):
    graph = copy / "coordinator.onnx"
    graph.write_bytes(b"no graph")
    edit_manifest(copy, lambda manifest: manifest["files"].update({graph.name: file_digest(graph)}))
    with pytest.raises(BundleError, match="mine cannot be loaded"):
        load(copy)


def test_two_models_cannot_share_a_name(copy, tiny):
    with pytest.raises(BundleError, match="share the name tiny"):
        load(copy, tiny.bundle)


def test_a_folder_without_models_is_refused(tmp_path):
    with pytest.raises(BundleError, match="holds no model"):
        load(tmp_path)
    with pytest.raises(BundleError, match="does not exist"):
        load(tmp_path / "absent")


def test_a_classifier_can_be_excluded(copy):
    (model,) = load(copy, exclude=["tiny:mood"])
    assert [job.name for job in model.jobs] == ["predict-next", "spellcheck"]
    with pytest.raises(SettingError, match="tiny:moood"):
        load(copy, exclude=["tiny:moood"])


def test_shipped_bundles_are_small_and_name_their_sources():
    # As a wheel packs them. Its limit is 125 MB, and the code takes under one.
    packed = (zlib.compress(file.read_bytes(), 1) for file in SHIPPED.glob("*/*"))
    assert sum(map(len, packed)) < 123e6
    assert sum(file.stat().st_size for file in (SHIPPED / "ur-Latn-bert").iterdir()) <= 25e6
    for folder in find_bundles([SHIPPED]):
        manifest = read_bundle(folder).manifest
        if "vocabulary" in manifest.components:
            coverage = manifest.recipe["vocabulary"]["coverage"]
            assert manifest.scores["top_word_coverage"] >= 100 * coverage
        assert manifest.sources
        assert all(task.source for task in manifest.tasks.values())
