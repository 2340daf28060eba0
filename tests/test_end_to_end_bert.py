"""A checkpoint in a folder and raw text, to a served BERT and RoBERTa."""

import json
import random
import subprocess
import sys

import pytest

from tests import tiny_checkpoint, tiny_language
from tests.processes import serving
from tests.samples import SHIPPED_NAMES
from tests.tiny_language import MOODS, OFFENSIVE, VERB_OF, romanise

both = pytest.mark.parametrize("model", ["tiny-bert", "tiny-roberta"])


def start_training(folder, *arguments):
    command = [sys.executable, "-m", "lafz_training", *arguments, "--data", "."]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, text=True, **pipes)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoders")
    tiny_language.write_data(folder, romanise)
    recipes = [tiny_checkpoint.write_recipe(folder, name) for name in ("bert", "roberta")]
    runs = [start_training(folder, "run", recipe) for recipe in recipes]
    logs = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], "\n".join(logs)
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder, LAFZ_MODELS="bundles", LAFZ_EXCLUDE=",".join(SHIPPED_NAMES)) as client:
        yield client


@pytest.fixture(scope="module")
def post(server):
    def answer(route, text, **body):
        response = server.post(f"/{route}", json={"text": romanise(text), **body})
        return response.raise_for_status().json()

    return answer


def test_both_are_listed(server):
    models = server.get("/models").json()["models"]
    assert [(model["architecture"], model["jobs"]) for model in models] == [
        ("bert", ["fill-mask", "classify"]),
        ("roberta", ["fill-mask", "classify"]),
    ]


@both
def test_it_learned_each_verbs_noun(post, model):
    right = 0
    for noun, verb in VERB_OF.items():
        answer = post("fill-mask", text=f"{MOODS['glad'][0]} [MASK] {verb} .", model=model)
        right += answer["predictions"][0]["word"] == romanise(noun)
    assert right >= 0.9 * len(VERB_OF)


@both
def test_an_offensive_word_is_offered_only_on_request(post, model):
    text = f"{MOODS['glad'][0]} {next(iter(VERB_OF))} [MASK] ."
    for allowed in (True, False):
        answer = post("fill-mask", text=text, model=model, allow_offensive=allowed)
        assert (romanise(OFFENSIVE) in [p["word"] for p in answer["predictions"]]) == allowed


@both
def test_it_learned_the_moods(post, model):
    rng = random.Random(7)
    for mood in [*MOODS] * 10:
        text = tiny_language.sentence(rng, mood)
        assert post("classify", text=text, task="mood", model=model)["label"] == mood


def test_compare_tabulates_a_finished_run_without_training_it_again(folder):
    table, log = start_training(folder, "compare", "bert.toml").communicate()
    assert "holds 360 of 360 steps" in log
    header, _, row = ([cell.strip() for cell in line.split("|")] for line in table.splitlines())
    figures = dict(zip(header, row, strict=True))
    exported = json.loads((folder / "bundles/tiny-bert/manifest.json").read_bytes())["scores"]
    assert figures["Recipe"] == "`tiny-bert`"
    assert float(figures["Dev loss"]) == pytest.approx(exported["dev_loss"], abs=0.05)
