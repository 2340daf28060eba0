"""Bundles and indexes that are damaged, or replaced while they are in use."""

import hashlib
import json
import lzma
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from lafz import Lafz
from lafz.bundles.bundle import SHIPPED
from lafz.bundles.word_list import ABSENT, WordList, word_arrays
from lafz.engine.engine import Engine
from lafz.engine.jobs import JOBS
from lafz.engine.settings import Settings
from lafz.errors import BundleError
from lafz.kernels import kernel, packed
from lafz.runtime.words.vocabulary import word_list_struct
from tests.samples import SHIPPED_NAMES

TINY = Path(__file__).parent / "fourth-format"


def copy_of(bundle, tmp_path):
    return Path(shutil.copytree(bundle, tmp_path / bundle.name))


def reseal(bundle, name):
    """Make the manifest agree with a changed file."""
    manifest = json.loads((bundle / "manifest.json").read_bytes())
    manifest["files"][name] = hashlib.sha256((bundle / name).read_bytes()).hexdigest()
    (bundle / "manifest.json").write_text(json.dumps(manifest))


def change_array(bundle, name, key, change):
    with np.load(bundle / name) as stored:
        arrays = dict(stored)
    np.savez(bundle / name, **arrays | {key: change(arrays[key])})
    reseal(bundle, name)


def tiny_engine(bundle, cache):
    return Engine(Settings(models=[bundle], exclude=SHIPPED_NAMES, cache_dir=cache, device="cpu"))


@pytest.mark.parametrize(
    ("name", "key", "change"),
    [
        ("word-weights.npz", "scales", lambda values: values * np.nan),
        ("word-weights.npz", "biases", lambda values: values[:-1]),
        ("ngrams.npz", "3", lambda values: values | 255),
        ("ngrams.npz", "5", lambda values: values[:1]),
        ("classifier-*.npz", "weights", lambda values: values[:, :-1]),
        ("classifier-*.npz", "scales", lambda values: values * np.inf),
    ],
)
def test_a_bad_array_with_a_right_checksum_is_refused(tmp_path, name, key, change):
    bundle = copy_of(TINY, tmp_path)
    change_array(bundle, name := next(bundle.glob(name)).name, key, change)
    with pytest.raises(BundleError, match=f"damaged: {name} is invalid"):
        tiny_engine(bundle, tmp_path / "cache")


@pytest.mark.parametrize("change", [lambda v: v[:99], lambda v: v[:, :1], lambda v: v * np.nan])
def test_a_detector_with_bad_counts_is_refused(tmp_path, change):
    bundle = copy_of(SHIPPED / "language-detector", tmp_path)
    change_array(bundle, "word-counts.npz", "values", change)
    with pytest.raises(BundleError, match=r"word-counts\.npz is invalid"):
        Lafz(bundle).detect_language("ami kal jabo")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("confusions.json.xz", '{"a": {"b": NaN}}'),
        ("confusions.json.xz", '{"a": {"b": 1e999}}'),
        ("top-words.tsv.xz", "word\tcount\na\t-5\n"),
    ],
)
def test_a_bad_number_in_a_text_file_is_refused(tmp_path, name, content):
    bundle = copy_of(TINY, tmp_path)
    (bundle / name).write_bytes(lzma.compress(content.encode()))
    reseal(bundle, name)
    with pytest.raises(BundleError, match=f"damaged: {name} is invalid"):
        tiny_engine(bundle, tmp_path / "cache")


def test_a_search_in_a_full_hash_table_ends():
    arrays = dict(word_arrays(["a", "b"]))
    words = WordList(arrays | {"table": np.zeros_like(arrays["table"])})
    kernel("find_words")(word_list_struct(words), packed("z"), 1, rows := np.empty(1, np.intp))
    assert words.row("z") == rows[0] == ABSENT


def test_every_damaged_index_file_is_built_again(tmp_path):
    def indexes():
        tiny_engine(TINY, tmp_path)
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    whole, rng = indexes(), random.Random(0)
    by_index = {}
    for path in whole:
        by_index.setdefault(path.parent, []).append(path)
    # Each round damages another file of every index.
    for number in range(max(map(len, by_index.values()))):
        for paths in by_index.values():
            content = bytearray(whole[path := paths[number % len(paths)]])
            if content:
                content[rng.randrange(len(content))] ^= 1
            path.unlink()  # an earlier engine may still map it
            path.write_bytes(content)
        damaged = {path: path.read_bytes() for path in whole}
        rebuilt = indexes()
        assert rebuilt.keys() == whole.keys()
        assert all(rebuilt[path] != damaged[path] for path in whole if damaged[path] != whole[path])


@pytest.mark.parametrize("cache", ["cache", "file/cache"])
def test_a_loaded_model_needs_none_of_its_files(tmp_path, engine, cache):
    names = ["ur-cocnn", "language-detector"]
    bundles = [copy_of(SHIPPED / name, tmp_path) for name in names]
    (tmp_path / "file").touch()
    others = [name for name in SHIPPED_NAMES if name not in names]
    loaded = Engine(
        Settings(models=bundles, exclude=others, cache_dir=tmp_path / cache, device="cpu")
    )
    for path in (path for bundle in bundles for path in bundle.iterdir()):
        path.write_bytes(bytes(path.stat().st_size))
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)

    request = {job.name: job.request for job in JOBS}
    text = "حکومت نے نئی پالسی کا اعلان کیا"
    requests = [
        request["predict-next"](text=text, prefix="اعل", fuzzy=True),
        request["predict-next"](text=text, prefix="mee", english=True, transliterate=True),
        request["spellcheck"](text=text),
        request["spellcheck"](text=text, method="cosine", known_words=["لفظ"]),
        request["classify"](text=text, task="hate", explain=True),
        request["classify"](text="bohat acha hai", language="ur"),
        request["transliterate"](text=text, to="ur-Latn"),
        request["transliterate"](text="main office ja raha hoon", to="ur", keep_english=True),
        request["detect-language"](text=text),
    ]
    answers = loaded.answer(requests)
    assert not any(isinstance(answer, Exception) for answer in answers)
    assert answers == engine.answer(requests)


def test_a_job_that_loads_after_its_bundle_has_changed_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("LAFZ_CACHE_DIR", str(tmp_path / "cache"))
    lafz = Lafz(bundle := copy_of(TINY, tmp_path), exclude=SHIPPED_NAMES)
    (table := bundle / "word-table.bin").write_bytes(table.read_bytes()[::-1])
    with pytest.raises(BundleError, match=r"word-table\.bin does not match"):
        lafz.predict_next("", model="tiny")
