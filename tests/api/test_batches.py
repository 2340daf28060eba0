import pytest

from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.runtime.networks.cocnn import Cocnn
from tests.samples import SENTENCES, alike

EXTRAS = {
    "predict-next": [
        {},
        {"prefix": "k"},
        {"prefix": "ক", "top_k": 50},
        {"prefix": "क", "top_k": 1},
    ],
    "spellcheck": [{}, {"context": False}, {"method": "cosine"}, {"known_words": ["shukirya"]}],
    "classify": [{}, {"task": "hate"}, {"model": "ur-Latn-bert"}],
}


@pytest.mark.parametrize("route", EXTRAS)
def test_batched_answers_equal_single_ones(client, ask, route):
    requests = [{"text": text, **extra} for text in SENTENCES for extra in EXTRAS[route]]
    singles = [client.post(f"/{route}", json=request).json() for request in requests]
    assert sum("model" in single for single in singles) > len(SENTENCES)
    assert ask(f"{route}/batch", requests=requests)["results"] == alike(singles)


def test_masks_filled_together_equal_those_filled_alone(ask):
    texts = ["main school ja [MASK] hoon", "[MASK] kaise ho aap log", "bohat [MASK]"]
    alone = [ask("fill-mask", text=text) for text in texts]
    assert ask("fill-mask/batch", requests=[{"text": t} for t in texts])["results"] == alike(alone)


def test_a_bad_item_has_an_error_in_its_place(ask):
    items = [
        {"text": "ye"},
        {"txet": ""},
        5,
        {"text": "a" * 100_001},
        {"language": "xx"},
        {"text": "wo"},
    ]
    results = ask("predict-next/batch", requests=items)["results"]
    assert [result.get("code") for result in results] == [
        None,
        "unknown_field",
        "invalid_value",
        "text_too_long",
        "unsupported_language",
        None,
    ]
    assert results[-1] == alike(ask("predict-next", text="wo"))


def test_an_item_that_breaks_the_model_fails_alone(engine, monkeypatch):
    states = Cocnn.states
    monkeypatch.setattr(
        Cocnn, "states", lambda m, rows: 1 / 0 if b"unremembered" in rows else states(m, rows)
    )
    texts = "ye kya", "unremembered", "wo kya"
    outcomes = engine.answer([PredictNextRequest(text=text) for text in texts])
    assert [type(outcome).__name__ for outcome in outcomes] == [
        "NextWords",
        "ZeroDivisionError",
        "NextWords",
    ]


def test_a_batch_may_be_empty_but_not_past_its_limit(client, ask):
    assert ask("classify/batch", requests=[]) == {"results": []}
    assert len(ask("predict-next/batch", requests=[{"text": "ye"}] * 256)["results"]) == 256
    refusal = client.post("/classify/batch", json={"requests": [{}] * 257})
    assert (refusal.status_code, refusal.json()["code"]) == (413, "batch_too_large")
