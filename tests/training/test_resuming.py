import shutil
import subprocess
import sys

import numpy as np
import pytest

from lafz_training.checkpoint import CheckpointError
from lafz_training.dataset import read_dataset
from lafz_training.pretraining import pretrain
from lafz_training.recipe_files import load_recipe

CHECKPOINT = "tiny/language-model.npz"


def test_a_killed_run_resumes_and_ends_like_an_unbroken_one(tiny, tmp_path):
    command = [sys.executable, "-m", "lafz_training", "pretrain", tiny.recipe]
    command += ["--data", tiny.folder, "--work", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        next(line for line in first.stderr if '"step": 60' in line)
        first.kill()
    second = subprocess.run(command, capture_output=True, text=True, check=True)
    assert '"step": 60' not in second.stderr
    assert '"step": 180' in second.stderr
    with (
        np.load(tmp_path / CHECKPOINT) as resumed,
        np.load(tiny.folder / "runs" / CHECKPOINT) as unbroken,
    ):
        for name in set(unbroken) - {"header"}:
            np.testing.assert_allclose(resumed[name], unbroken[name], atol=1e-3, err_msg=name)


def test_a_checkpoint_of_other_settings_is_refused_and_kept(tiny, tmp_path):
    checkpoint = shutil.copy(tiny.folder / "runs" / CHECKPOINT, tmp_path / "language-model.npz")
    before, recipe = checkpoint.read_bytes(), load_recipe(tiny.recipe)
    with pytest.raises(CheckpointError, match="another seed"):
        pretrain(recipe.model_copy(update={"seed": 5}), read_dataset(recipe, tiny.folder), tmp_path)
    assert checkpoint.read_bytes() == before


def test_a_damaged_checkpoint_is_named(tiny, tmp_path):
    cut = (tiny.folder / "runs" / CHECKPOINT).read_bytes()[:5000]
    (tmp_path / "language-model.npz").write_bytes(cut)
    recipe = load_recipe(tiny.recipe)
    with pytest.raises(CheckpointError, match=r"language-model\.npz is damaged"):
        pretrain(recipe, read_dataset(recipe, tiny.folder), tmp_path)
