import json
import logging

import pytest
from fastapi.testclient import TestClient

from lafz.api.app import create_app
from lafz.api.logs import JsonLines
from lafz.engine.engine import Engine
from lafz.engine.settings import Settings
from lafz.runtime.components import Components
from tests.samples import FIRST_FORMAT_BUNDLE, SHIPPED_NAMES

SITE = "https://editor.example"


@pytest.fixture(scope="module")
def guarded():
    settings = Settings(
        models=[FIRST_FORMAT_BUNDLE],
        exclude=SHIPPED_NAMES,
        api_key="open\n",
        cors_origins=[f"{SITE.upper()}/"],
    )
    return TestClient(create_app(Engine(settings)))


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(JsonLines())
    caplog.set_level(logging.INFO, "lafz")
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


@pytest.mark.parametrize("path", ["/models", "/metrics", "/predict-next", "/nowhere"])
@pytest.mark.parametrize("given", [b"", b"open", b"Basic open", b"Bearer ope", b"Bearer \xff"])
def test_a_wrong_key_is_a_401(guarded, path, given):
    answer = guarded.get(path, headers={b"Authorization": given})
    assert (answer.status_code, answer.json()["code"]) == (401, "key_needed")
    assert answer.headers["www-authenticate"] == "Bearer"


def test_the_key_opens_the_routes_and_health_and_docs_need_none(guarded):
    assert guarded.get("/models", headers={"Authorization": "bearer open"}).is_success
    for path in ("/health/live", "/health/ready", "/docs"):
        assert guarded.get(path).is_success
    assert guarded.get("/openapi.json").json()["security"] == [{"key": []}]


def test_cors_is_off_until_set_and_its_preflight_needs_no_key(client, guarded):
    def allowed(server, origin):
        asked = {"Access-Control-Request-Method": "POST", "Origin": origin}
        asked["Access-Control-Request-Headers"] = "authorization, content-type"
        answer = server.options("/classify", headers=asked)
        return answer.is_success and answer.headers["access-control-allow-origin"] == origin

    assert allowed(guarded, SITE)
    assert not allowed(guarded, "https://other.example")
    assert not allowed(client, SITE)
    assert "access-control-allow-origin" in guarded.get("/models", headers={"Origin": SITE}).headers


def test_the_log_has_each_requests_id_and_none_of_its_text(client, log):
    first = client.post(
        "/classify?secret", json={"text": "secret"}, headers={"X-Request-ID": "a-1"}
    )
    second = client.get("/secret", headers={"X-Request-ID": "a secret"})
    assert [(line["route"], line["status"], line["request_id"]) for line in log()] == [
        ("/classify", 200, "a-1"),
        ("other", 404, second.headers["x-request-id"]),
    ]
    assert first.headers["x-request-id"] == "a-1"
    assert "secret" not in str(log()) + client.get("/metrics").text


def test_a_fault_of_the_server_is_a_500_whose_log_has_no_text(client, log, monkeypatch):
    monkeypatch.setattr(Components, "keys", lambda _, text: {}[text])
    answer = client.post("/predict-next", json={"text": "secret"})
    assert (answer.status_code, answer.json()["code"]) == (500, "internal_error")
    assert (log()[0]["error"], log()[0]["request_id"]) == (
        "KeyError",
        answer.headers["x-request-id"],
    )
    assert "secret" not in str(log()) + answer.text
