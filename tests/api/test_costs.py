"""What one caller can cost is bounded."""

import tracemalloc

import pytest
from fastapi.testclient import TestClient

from lafz.api.app import create_app
from lafz.jobs.spelling import budget
from lafz.jobs.spelling.schema import SpellcheckRequest
from tests.samples import nonsense

FLOOD = {"text": "kyq " * 25_000, "top_k": 50, "context": False, "strict": True}


def test_an_item_whose_answer_would_be_huge_is_refused_in_its_place(ask):
    flood, other = ask("spellcheck/batch", requests=[FLOOD, {"text": "acha"}])["results"]
    assert (flood["status"], flood["code"]) == (413, "answer_too_large")
    assert (other["errors"], other["warnings"]) == ([], [])


def test_a_refusal_does_not_keep_its_work_in_memory(engine, monkeypatch):
    monkeypatch.setattr(budget, "_SUGGESTIONS", 10)
    (refusal,) = engine.answer([SpellcheckRequest(**FLOOD | {"text": "kyq " * 50})])
    assert (refusal.code, refusal.__traceback__) == ("answer_too_large", None)


def test_a_call_whose_answers_add_up_to_too_much_is_refused(engine, monkeypatch):
    monkeypatch.setattr(
        engine, "settings", engine.settings.model_copy(update={"max_answer_bytes": 9000})
    )
    client, body = TestClient(create_app(engine)), {"text": "ye", "top_k": 50}
    assert client.post("/predict-next/batch", json={"requests": [body] * 2}).is_success
    refusal = client.post("/predict-next/batch", json={"requests": [body] * 9})
    assert (refusal.status_code, refusal.json()["code"]) == (413, "answer_too_large")
    refusal = client.post("/v2/check", data={"language": "ur-Latn", "text": "Pakisttan " * 50})
    assert (refusal.status_code, "9,000 bytes" in refusal.text) == (413, True)


@pytest.mark.parametrize("limit", ["_WORDS_RANKED", "_SUSPECTS_IN_CONTEXT"])
def test_past_its_budget_a_text_gets_a_cheaper_answer_and_a_warning(ask, monkeypatch, limit):
    text = f"Pakisttan {nonsense(60, letters=9)}"
    whole = ask("spellcheck", text=text, strict=True)
    monkeypatch.setattr(budget, limit, 20)
    cheap = ask("spellcheck", text=text, strict=True)
    assert [[warning["code"] for warning in one["warnings"]] for one in (whole, cheap)] == [
        [],
        ["work_limited"],
    ]
    assert cheap["errors"][0]["suggestions"][0]["word"] == "Pakistan"
    assert [error["word"] for error in cheap["errors"]] == [e["word"] for e in whole["errors"]]
    assert cheap["errors"][-1] != whole["errors"][-1]


def test_empty_known_words_count_towards_the_limit(client):
    refusal = client.post("/spellcheck", json={"text": "ye", "known_words": [""] * 600_000})
    assert (refusal.status_code, refusal.json()["code"]) == (413, "text_too_long")


@pytest.mark.parametrize("route", ["/predict-next", "/classify/batch"])
def test_a_body_of_unknown_keys_takes_little_memory_to_refuse(client, route):
    body = "{" + ",".join(f'"{key:x}":0' for key in range(170_000)) + "}"
    tracemalloc.start()
    refusal = client.post(route, content=body)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (refusal.status_code, refusal.json()["code"]) == (422, "unknown_field")
    assert peak < 25 * len(body)
