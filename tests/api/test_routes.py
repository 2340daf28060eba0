import pytest

from tests.samples import SHIPPED_NAMES


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("BN", "bn"),
        ("bn-BD", "bn"),
        ("bn-IN", "bn"),
        ("hi-IN", "hi"),
        ("hi-Latn", "ur-Latn"),
        ("ur-latn", "ur-Latn"),
        ("Auto", "ur-Latn"),
    ],
)
def test_a_named_language_wins_and_the_answer_says_which_was_used(ask, given, used):
    assert ask("predict-next", text="ami bhalo achi", language=given)["language"] == used


def test_a_named_model_decides_the_language(ask):
    assert ask("predict-next", text="ami", model="bn-cocnn")["language"] == "bn"


def test_models_lists_what_is_loaded(client):
    models = client.get("/models").json()["models"]
    assert [model["name"] for model in models] == SHIPPED_NAMES
    assert [list(model["tasks"]) for model in models] == [
        ["sentiment", "topic", "violence"],
        ["sentiment", "hate"],
        ["sentiment", "hate"],
        ["sentiment", "hate"],
    ]
    assert (models[3]["architecture"], models[3]["jobs"]) == ("bert", ["fill-mask", "classify"])
    for model in models[:3]:
        assert model["jobs"] == ["predict-next", "spellcheck", "classify"]
        assert (model["architecture"], model["provider"]) == ("cocnn+", "CPUExecutionProvider")
    assert "research use only" in models[1]["licence"]


def test_health(client):
    assert client.get("/health/live").json() == {"status": "live"}
    assert client.get("/health/ready").json()["cache"] == "off"


def test_the_reference_has_examples_that_work(client):
    assert client.get("/docs").is_success
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    for route in ("predict-next", "spellcheck", "classify", "fill-mask"):
        (example,) = schemas[route.title().replace("-", "") + "Request"]["examples"]
        assert client.post(f"/{route}", json=example).is_success
