import csv
import os
import random
import re
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from lafz import Lafz
from lafz.errors import LafzError
from lafz_training.cli import app
from lafz_training.own.base import choose_base
from lafz_training.own.labelled import read_split
from lafz_training.own.language import prepare_language
from tests import tiny_language
from tests.samples import SHIPPED_NAMES
from tests.tiny_language import MOODS, VERB_OF, misspell

FOODS = ["biryani", "nihari", "haleem", "karahi", "samosa"]
GAMES = ["cricket", "hockey", "football", "kabaddi", "tennis"]
FRAMES = ["mujhe {} pasand hai", "aaj {} ka din hai", "kal {} tha", "{} zindabad", "wah, {}!"]
POSTS = [
    (frame.format(word), label)
    for label, words in (("Food", FOODS), ("sport", GAMES))
    for word in words
    for frame in FRAMES
]
QUICK = """
learner = { convolutions = [[32, 2]], skip = false, projection = 32 }
coordinator = { branches = [[[64, 2]]], merge = [64, 1], residual_blocks = 1 }
training = { rows = 16, row_length = 32, optimiser = { learning_rate = 0.01 } }
ngrams = { examples = 500, steps = 60 }
spelling = { examples = 300, steps = 100, tuning_words = 2000 }
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def write_posts(folder, rows):
    with (folder / "posts.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Our posts"], ["Text", "Label"], *rows])
    return folder / "posts.csv"


def test_a_labelled_file_becomes_a_served_classifier(tiny, tmp_path):
    rng = random.Random(0)
    rows = {tiny_language.sentence(rng, mood): mood.upper() for mood in [*MOODS] * 60}
    write_posts(tmp_path, [*rows.items(), ("no label", "")])
    shutil.copytree(tiny.bundle, "installed", copy_function=os.link)  # as uv installs a package
    printed = train("classifier", "posts.csv", "--task", "joy", "--models", "installed")
    assert "from tiny. Rows without a word or a label, left out: 1." in printed
    assert re.search(r"glad  sad\nglad +\d\d +0\nsad +0 +\d\d\n", printed)
    texts = [tiny_language.sentence(rng, mood) for mood in MOODS]
    answers = Lafz("bundles").classify(texts, task="joy")
    assert [(a.model, a.label) for a in answers] == [("gu-joy", mood) for mood in MOODS]


def test_the_texts_script_chooses_the_shipped_model_to_start_from(tmp_path):
    split = read_split(write_posts(tmp_path, POSTS), "text", "label")
    assert choose_base(split, "auto", None, None).manifest.name == "ur-Latn-cocnn"


def test_a_label_is_one_however_it_is_encoded(tmp_path):
    rows = [*POSTS[:25], *((text, "\u09df") for text, _ in POSTS[25:]), ("aik aur", "\u09af\u09bc")]
    split = read_split(write_posts(tmp_path, rows), "text", "label")
    assert {label for _, label in split.train} == {"food", "\u09af\u09bc"}


def test_no_dev_text_is_trained_on(tmp_path):
    copies = [(text.upper(), label) for text, label in POSTS]
    split = read_split(write_posts(tmp_path, POSTS + copies), "text", "label")
    assert len(split.dev) == 20
    assert {text.lower() for text, _ in split.dev}.isdisjoint(text for text, _ in split.train)


def test_a_folder_in_a_new_script_becomes_a_predictor_and_a_spell_checker(tmp_path):
    rng = random.Random(0)
    (tmp_path / "books/old").mkdir(parents=True)
    for name in ("a.txt", "old/B.TXT"):
        sentences = (tiny_language.sentence(rng, rng.choice(list(MOODS))) for _ in range(1600))
        (tmp_path / "books" / name).write_text(" ".join(sentences), "utf-8")
    (tmp_path / "quick.toml").write_text(QUICK)
    train("language", "books", "--language", "gu", "--change", "quick.toml")
    lafz = Lafz("bundles", exclude=SHIPPED_NAMES)
    for noun, verb in list(VERB_OF.items())[:5]:
        assert lafz.predict_next(noun).predictions[0].word == verb
        (error,) = lafz.spellcheck(f"{noun} {misspell(verb)} .").errors
        assert error.suggestions[0].word == verb


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (POSTS, ["--label-column", "class"], "no header with one column each for text, class"),
        ([], [], "no rows"),
        (POSTS[:25], [], "one label only, 'food'"),
        (POSTS[:28], [], "too few texts.*'sport' has 3"),
        ([(f"wo {'a' * n}", n) for n in range(101)], [], "101 different labels"),
        (POSTS, ["--task", "a b"], "--task may hold only"),
        (POSTS, ["--name", "hi-cocnn"], "A shipped model is called"),
        (POSTS, ["--language", "gu"], "no CoCNN language model to start from"),
    ],
)
def test_a_file_that_cannot_train_a_classifier_names_the_cause(tmp_path, rows, options, cause):
    write_posts(tmp_path, rows)
    with pytest.raises(LafzError, match=cause):
        train("classifier", "posts.csv", *options)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "no .txt"), ("ab cd\n" * 9000, "too little")],
    ids=["none", "repeats"],
)
def test_a_folder_that_cannot_train_a_model_names_the_cause(tmp_path, text, cause):
    (folder := tmp_path / "books").mkdir()
    if text:
        (folder / "a.txt").write_text(text)
    with pytest.raises(LafzError, match=cause):
        prepare_language(folder, "gu", "gu-own", None, None, tmp_path / "runs")


def test_a_refusal_is_one_line_from_the_command(tmp_path):
    (tmp_path / "posts.csv").touch()
    command = [sys.executable, "-m", "lafz_training", "classifier", "posts.csv"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (
        1,
        "lafz-train: posts.csv is empty, so it has no header.\n",
    )
