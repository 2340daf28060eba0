import pytest

from lafz.engine.jobs import JOBS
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
    assert ask("predict-next", text="kal milte", language=given)["language"] == used


def test_a_named_model_decides_the_language(ask):
    assert ask("predict-next", text="ami", model="bn-cocnn")["language"] == "bn"


def test_models_lists_what_is_loaded(client):
    models = {model["name"]: model for model in client.get("/models").json()["models"]}
    assert list(models) == SHIPPED_NAMES
    assert {name: list(model["tasks"]) for name, model in models.items()} == {
        "bn-cocnn": ["sentiment", "topic", "violence", "hate"],
        "hi-cocnn": ["sentiment", "hate"],
        "ur-Latn-cocnn": ["sentiment", "hate"],
        "ur-Latn-bert": ["sentiment", "hate"],
        "ur-cocnn": ["sentiment", "hate"],
        "bn-Latn-cocnn": ["sentiment"],
        "language-detector": [],
    }
    assert models.pop("language-detector")["jobs"] == ["detect-language"]
    bert = models.pop("ur-Latn-bert")
    assert (bert["architecture"], bert["jobs"]) == ("bert", ["fill-mask", "classify"])
    assert models.pop("bn-Latn-cocnn")["jobs"] == ["predict-next", "classify"]
    for model in models.values():
        in_script = ["transliterate"] * (model["language"] != "ur-Latn")
        assert model["jobs"] == ["predict-next", "spellcheck", "classify", "moderate", *in_script]
        assert (model["architecture"], model["provider"]) == ("cocnn+", "CPUExecutionProvider")
        assert "research" not in model["licence"]


def test_health(client):
    assert client.get("/health/live").json() == {"status": "live"}
    assert client.get("/health/ready").json()["cache"] == "off"


def test_the_reference_has_examples_that_work(client):
    assert client.get("/docs").is_success
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    for job in JOBS:
        (example,) = schemas[job.request.__name__]["examples"]
        alone = client.post(f"/{job.name}", json=example).raise_for_status().json()
        batch = client.post(f"/{job.name}/batch", json={"requests": [example]})
        assert batch.json() == {"results": [alone]}


def test_the_quick_way_to_a_job_answers_as_the_general_one_does(client):
    kinds = "application/json", "application/vnd.lafz+json"
    for body in (b'{"text": "ye kya"}', b'{"language": "xx"}', b'{"top_k": 0}', b"{"):
        quick, general = (
            client.post(
                "/predict-next", content=body, headers={"content-type": k, "x-request-id": "1"}
            )
            for k in kinds
        )
        assert (quick.status_code, quick.headers) == (general.status_code, general.headers)
        assert quick.content == general.content


def test_the_routes_outside_the_schema_answer(client):
    for path in ("/", "/docs", "/openapi.json", "/v2/check?language=hi&text="):
        assert client.get(path).is_success
