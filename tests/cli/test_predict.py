import json
from importlib.metadata import version

from tests.samples import SHIPPED_NAMES, alike


def test_predict_prints_what_http_answers(lafz, ask):
    expected = ask("predict-next", text="आप कैसे", prefix="ह")
    arguments = "predict", "आप कैसे", "--prefix", "ह"
    assert json.loads(lafz(*arguments, "--json").stdout) == alike(expected)
    words = [line.split("\t")[0] for line in lafz(*arguments).stdout.splitlines()]
    assert words == [prediction["word"] for prediction in expected["predictions"]]


def test_a_refusal_is_one_line(lafz):
    run = lafz("predict", "தமிழ்")
    assert run.exit_code == 2
    assert run.stderr.startswith("lafz: No model reads the Tamil script.")


def test_models_lists_each_with_its_labels(lafz, client):
    listing = lafz("models").stdout
    assert all(name in listing for name in SHIPPED_NAMES)
    assert "  hate: normal, offensive\n" in listing
    assert json.loads(lafz("models", "--json").stdout) == client.get("/models").json()


def test_fill_mask_prints_what_http_answers(lafz, ask):
    text = "main school ja [MASK] hoon"
    expected = ask("fill-mask", text=text, top_k=2, allow_offensive=True)
    arguments = "fill-mask", text, "--top-k", "2", "--allow-offensive"
    assert json.loads(lafz(*arguments, "--json").stdout) == alike(expected)
    assert len(lafz(*arguments).stdout.splitlines()) == 2
    assert "no masks" in lafz("fill-mask", "ye kya").stderr


def test_the_version_is_that_of_the_package(lafz):
    assert lafz("--version").stdout == f"lafz {version('lafz')}\n"
