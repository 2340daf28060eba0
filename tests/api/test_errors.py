import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.samples import any_text, points

ROUTES = ["/predict-next", "/spellcheck", "/classify"]
JSON = {"Content-Type": "application/json"}


def refusal(response):
    body = response.json()
    assert set(body) == {"status", "code", "detail"}
    assert body["status"] == response.status_code
    assert "secret" not in body["detail"]
    return body["status"], body["code"]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"text": 5}, (422, "invalid_value")),
        ({"text": "secret \ud83d"}, (422, "invalid_value")),
        ({"text": "secret", "model": "\ud83d"}, (422, "invalid_value")),
        ({"text": "secret", "txet": "secret"}, (422, "unknown_field")),
        ({"text": "secret", "language": "secret"}, (422, "unsupported_language")),
        ({"text": points("BA8 BA9 BCD BB1 BBF")}, (422, "unsupported_language")),
        ({"text": "secret", "model": "secret"}, (404, "unknown_model")),
        ({"text": "secret", "model": "bn-cocnn", "language": "hi"}, (422, "language_mismatch")),
        ({"text": "secret " * 15_000}, (413, "text_too_long")),
        ({"text": "secret " * 400_000}, (413, "body_too_large")),
    ],
)
def test_a_bad_request_is_refused_without_its_text(client, route, body, expected):
    assert refusal(client.post(route, content=json.dumps(body), headers=JSON)) == expected


@pytest.mark.parametrize(
    "content",
    [b"", b"secret", b'{"text": "secret', b'["secret"]', b'{"text": "\xff"}', b"[" * 100_000],
    ids=["empty", "not JSON", "cut", "array", "not UTF-8", "deep"],
)
def test_a_malformed_body_is_a_400(client, content):
    response = client.post("/classify", content=content, headers=JSON)
    assert refusal(response) == (400, "malformed_body")


@pytest.mark.parametrize(
    ("route", "body", "expected"),
    [
        ("/predict-next", {"text": "ye", "top_k": 0}, (422, "invalid_value")),
        ("/predict-next", {"text": "ye", "top_k": 51}, (422, "invalid_value")),
        ("/predict-next", {"text": ""}, (422, "language_needed")),
        ("/spellcheck", {"text": "ye", "method": "secret"}, (422, "invalid_value")),
        ("/spellcheck", {"text": "ye", "known_words": ["\ud83d"]}, (422, "invalid_value")),
        ("/spellcheck", {"text": "evsjv", "language": "bn"}, (422, "wrong_script")),
        ("/spellcheck", {"text": "Hkkjr", "language": "hi"}, (422, "wrong_script")),
        ("/classify", {"text": " \n", "language": "hi"}, (422, "no_words")),
        ("/classify", {"text": "ye", "task": "secret"}, (404, "unknown_task")),
        ("/classify", {"text": "ye", "\ud83d": 1}, (400, "malformed_body")),
        ("/secret", {}, (404, "unknown_route")),
        ("/models", {}, (405, "wrong_method")),
    ],
)
def test_each_route_names_its_own_faults(client, route, body, expected):
    assert refusal(client.post(route, content=json.dumps(body), headers=JSON)) == expected


def test_an_unknown_field_is_named(client):
    assert "topk" in client.post("/predict-next", json={"text": "ye", "topk": 3}).json()["detail"]


def test_a_chunked_body_is_limited_too(client):
    chunks = (b" " * 65_536 for _ in range(40))
    assert refusal(client.post("/classify", content=chunks, headers=JSON)) == (
        413,
        "body_too_large",
    )


@settings(max_examples=150)
@given(
    st.sampled_from(ROUTES), st.sampled_from(["auto", "bn", "hi", "ur-Latn"]), any_text, any_text
)
def test_any_text_gets_an_answer_or_a_422(client, route, language, text, other):
    extra = {"/predict-next": {"prefix": other}, "/spellcheck": {"known_words": [other]}}
    response = client.post(route, json={"text": text, "language": language, **extra.get(route, {})})
    assert response.status_code in (200, 422)
