import json
import shutil
from pathlib import Path

import pytest

from lafz import Lafz, LafzError

FOLDER = Path(__file__).with_name("exported")
SCORES = json.loads((FOLDER / "scores.json").read_text())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FOLDER / "bert", tmp_path / "our-model")


def classify(folder, text):
    return Lafz(models=[folder], device="cpu").classify(text, task=folder.name)


@pytest.mark.parametrize("kind", SCORES)
def test_the_scores_are_those_of_transformers(kind):
    answers = classify(FOLDER / kind, list(SCORES[kind]))
    for answer, expected in zip(answers, SCORES[kind].values(), strict=True):
        assert answer.scores == pytest.approx(expected, abs=1e-5)
        holding = {label for label, score in expected.items() if score >= 0.5}
        assert (answer.label, set(answer.labels)) == (max(expected, key=expected.get), holding)
    assert [answer.truncated for answer in answers] == [False, False, False, True]


@pytest.mark.parametrize("part", ["model.onnx", "tokenizer.json", "config.json"])
@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("{")])
def test_a_part_that_is_missing_or_damaged_is_named(folder, part, spoil):
    spoil(folder / part)
    with pytest.raises(LafzError, match=f"(no {part}|{part} (is invalid|cannot be))"):
        classify(folder, "acha")


def test_labels_that_do_not_fit_the_graph_are_refused(folder):
    (folder / "config.json").write_text('{"id2label": {"0": "a", "1": "b", "2": "c"}}')
    with pytest.raises(LafzError, match="a score for each of the labels"):
        classify(folder, "acha")


def test_no_code_of_the_folder_is_run(folder):
    config = json.loads((folder / "config.json").read_text())
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoTokenizer": ["own.Words", None]}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text("raise SystemExit('it ran')")
    assert classify(folder, "acha").label in ("bad", "good")
