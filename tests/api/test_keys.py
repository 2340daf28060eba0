"""Named keys, and their rate limits."""

import logging
import signal

import pytest
from fastapi.testclient import TestClient

from lafz.api.app import create_app
from lafz.common import metrics
from lafz.engine.engine import Engine
from lafz.engine.settings import read_settings
from lafz.errors import SettingError
from tests.samples import FIRST_FORMAT_BUNDLE, SHIPPED_NAMES

KEYS = "mobile:m-key:3/hour,\n web : w-key"


def replica(**options):
    tiny = {"models": [FIRST_FORMAT_BUNDLE], "exclude": SHIPPED_NAMES}
    settings = read_settings(api_key="old", api_keys=KEYS, **tiny, **options)
    return TestClient(create_app(Engine(settings, defer=True)))


def call(client, key):
    headers = {"Authorization": f"Bearer {key}"}
    return client.post("/predict-next", json={"model": "tiny"}, headers=headers)


def test_each_key_has_its_own_limit_and_is_counted_by_its_name(caplog):
    caplog.set_level(logging.INFO)
    with replica() as client:
        assert [call(client, "m-key").status_code for _ in range(4)] == [200, 200, 200, 429]
        refusal = call(client, "m-key")
        assert refusal.json()["code"] == "rate_limited"
        assert 3000 < int(refusal.headers["Retry-After"]) <= 3600
        assert [call(client, key).status_code for key in ("w-key", "old", "web")] == [200, 200, 401]
        languages = [client.get(f"/v2/languages?apiKey={key}") for key in ("w-key", "m-key", "x")]
    assert [answer.status_code for answer in languages] == [200, 429, 403]
    exposed = metrics.exposition().decode()
    assert 'lafz_key_requests_total{key="mobile",status="429"}' in exposed
    assert 'route="/v2/languages"' in exposed
    logged = [record.fields for record in caplog.records if record.msg == "request"]
    assert {fields.get("key") for fields in logged} == {"mobile", "web", "default", None}


def test_replicas_share_a_limit_through_redis_and_count_alone_while_it_hangs(
    redis_server, monkeypatch
):
    monkeypatch.setattr("lafz.api.rate_limits._REDIS_SECONDS", 1)  # the machine may be busy
    with replica(redis_url=redis_server.url) as one, replica(redis_url=redis_server.url) as other:
        answers = [call(client, "m-key").status_code for client in (one, other, one, other)]
        assert answers == [200, 200, 200, 429]
        redis_server.process.send_signal(signal.SIGSTOP)
        assert [call(one, "m-key").status_code for _ in range(2)] == [200, 429]


@pytest.mark.parametrize(
    "keys", ["hunter2", "a:hunter2:fast", "a:hunter2:0/second", "a:hunter2,b:hunter2", "a:", " , "]
)
def test_a_bad_list_of_keys_is_refused_without_repeating_it(keys):
    with pytest.raises(SettingError, match="LAFZ_API_KEYS") as refusal:
        read_settings(api_keys=keys)
    assert "hunter2" not in str(refusal.value)


def test_a_server_that_requires_a_key_does_not_start_without_one(monkeypatch):
    monkeypatch.setenv("LAFZ_REQUIRE_KEY", "true")
    monkeypatch.setenv("LAFZ_API_KEY", "")
    with pytest.raises(SettingError, match="LAFZ_REQUIRE_KEY"):
        read_settings()
    monkeypatch.setenv("LAFZ_API_KEYS", KEYS)
    assert [key.name for key in read_settings().all_api_keys] == ["mobile", "web"]
