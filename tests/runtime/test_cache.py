import signal
import socket
import threading

import numpy as np
import pytest

from lafz.bundles.bundle import read_bundle
from lafz.errors import SettingError
from lafz.runtime.components import Components
from lafz.runtime.storage.redis_cache import RedisCache
from lafz.runtime.words.int8_rows import Int8Rows
from tests.processes import RedisServer, eventually, free_port, require, serving, slow_link
from tests.samples import SHIPPED_NAMES


def encoder(tiny, url=None):
    return Components(read_bundle(tiny.bundle), cache=RedisCache(url) if url else None).word_encoder


def test_a_second_replica_reads_the_cnnvecs_and_answers_alike(redis_server, tmp_path, ask, shipped):
    requests = {
        "predict-next": {"text": "aap kaise"},
        "spellcheck": {"text": "bohat shukirya", "method": "cosine"},
    }
    variables = {
        "LAFZ_REDIS_URL": redis_server.url,
        "LAFZ_EXCLUDE": "bn-cocnn,hi-cocnn,ur-cocnn,bn-Latn-cocnn",
        "LAFZ_DEVICE": "cpu",
    }
    with serving(tmp_path, **variables) as first, serving(tmp_path, **variables) as second:
        assert first.get("/health/ready").json()["cnnvecs"] == {"ur-Latn-cocnn": "computed"}
        assert second.get("/health/ready").json()["cnnvecs"] == {"ur-Latn-cocnn": "cache"}
        digest = shipped["ur-Latn-cocnn"].digest
        assert redis_server.client.keys() == [f"lafz:cnnvecs:{digest}".encode()]
        for state in ("connected", "unreachable"):
            assert second.get("/health/ready").json()["cache"] == state
            for route, body in requests.items():
                assert second.post(f"/{route}", json=body).json() == ask(route, **body)
            redis_server.kill()


def test_a_damaged_value_is_computed_again_and_replaced(tiny, redis_server):
    expected = encoder(tiny, redis_server.url).top_cnnvecs
    (key,) = redis_server.client.keys()
    redis_server.client.setrange(key, 100, b"damage")
    for source in ("computed", "cache"):
        loaded = encoder(tiny, redis_server.url)
        assert loaded.source == source
        np.testing.assert_equal(loaded.top_cnnvecs.arrays(), expected.arrays())


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda steps, scales: (steps[:-1], scales[:-1]), id="short"),
        pytest.param(lambda steps, scales: (np.tile(steps, 2), scales), id="long"),
        pytest.param(lambda steps, scales: (steps[::-1].copy(), scales), id="other numbers"),
        pytest.param(
            lambda steps, scales: (steps, np.append(scales[:-1], np.float32("nan"))), id="NaN"
        ),
    ],
)
def test_a_wrong_value_with_a_right_checksum_is_not_used(tiny, redis_server, spoil):
    right = encoder(tiny).top_cnnvecs
    RedisCache(redis_server.url).keep(
        read_bundle(tiny.bundle).digest, Int8Rows(*spoil(**right.arrays()))
    )
    np.testing.assert_equal(encoder(tiny, redis_server.url).top_cnnvecs.arrays(), right.arrays())


def test_a_key_of_another_type_is_replaced(tiny, redis_server):
    redis_server.client.lpush(f"lafz:cnnvecs:{read_bundle(tiny.bundle).digest}", "x")
    assert [encoder(tiny, redis_server.url).source for _ in "12"] == ["computed", "cache"]


def test_a_server_fills_a_redis_that_returns_and_answers_while_it_hangs(
    tiny, redis_server, tmp_path
):
    redis_server.kill()
    variables = {"LAFZ_MODELS": str(tiny.bundle), "LAFZ_EXCLUDE": ",".join(SHIPPED_NAMES)}
    with serving(tmp_path, LAFZ_REDIS_URL=redis_server.url, **variables) as server:
        body = {"model": "tiny"}
        answer = server.post("/predict-next", json=body).json()
        redis_server.start()
        eventually(redis_server.client.keys)
        assert encoder(tiny, redis_server.url).source == "cache"
        redis_server.process.send_signal(signal.SIGSTOP)
        assert server.get("/health/ready").json()["cache"] == "unreachable"
        assert server.post("/predict-next", json=body).json() == answer
        assert answer["predictions"]


@pytest.mark.parametrize(
    "break_server",
    [
        pytest.param(lambda server: server.kill(), id="dead"),
        pytest.param(lambda server: server.process.send_signal(signal.SIGSTOP), id="hung"),
        pytest.param(lambda server: server.client.config_set("maxmemory", 1), id="full"),
    ],
)
def test_a_broken_redis_is_only_a_miss(tiny, redis_server, break_server):
    break_server(redis_server)
    loaded = encoder(tiny, redis_server.url)
    np.testing.assert_equal(loaded.top_cnnvecs.arrays(), encoder(tiny).top_cnnvecs.arrays())


def test_a_bad_url_is_refused_without_repeating_its_password():
    with pytest.raises(SettingError) as refusal:
        RedisCache("user:hunter2@localhost")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("option", ["nonsense=1", "socket_timeout=soon", "protocol=9", "retry=x"])
def test_a_bad_option_in_the_url_is_blamed_on_the_setting(redis_server, option):
    with pytest.raises(SettingError, match="LAFZ_REDIS_URL"):
        RedisCache(f"{redis_server.url}?{option}")


def test_an_option_to_decode_answers_changes_nothing(tiny, redis_server):
    url = f"{redis_server.url}?decode_responses=True"
    assert [encoder(tiny, url).source for _ in "12"] == ["computed", "cache"]


def test_an_entry_is_stored_over_a_slow_link(redis_server):
    cnnvecs = Int8Rows.of(np.ones((128_000, 128), np.float32))
    with slow_link(redis_server.port, bytes_per_second=5e6) as port:
        cache = RedisCache(f"redis://127.0.0.1:{port}")
        cache.keep("digest", cnnvecs)
        assert not cache.is_filled  # the start did not wait for it
        eventually(lambda: cache.is_filled)
    assert redis_server.client.strlen("lafz:cnnvecs:digest") > cnnvecs.steps.nbytes


def test_a_redis_that_answers_but_will_not_store_is_not_called_filled(redis_server):
    redis_server.client.config_set("maxmemory", 1)
    (cache := RedisCache(redis_server.url)).keep("digest", Int8Rows.of(np.ones((2, 2), np.float32)))
    assert (cache.state(), cache.is_filled) == ("connected", False)


def test_a_start_does_not_wait_for_paused_writes(tiny, redis_server):
    redis_server.client.client_pause(600_000, all=False)
    assert encoder(tiny, redis_server.url).source == "computed"
    redis_server.client.client_unpause()
    eventually(redis_server.client.keys)


def test_nothing_waits_for_a_name_lookup(monkeypatch):
    def look_up(*_):
        released.wait()
        raise socket.gaierror

    released = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    cache, cnnvecs = RedisCache("redis://localhost"), Int8Rows.of(np.ones((2, 2), np.float32))
    cache.keep("digest", cnnvecs)
    assert (cache.read("digest", 2, lambda: cnnvecs, 1), cache.state()) == (None, "unreachable")
    released.set()


def test_the_log_says_why_a_connection_failed_and_has_no_password(redis_server, caplog):
    redis_server.client.config_set("requirepass", "right")
    RedisCache(redis_server.url.replace("//", "//:hunter2@"))
    redis_server.kill()
    RedisCache(redis_server.url.replace("//", "//:hunter2@"))
    assert "invalid username-password" in caplog.text
    assert "Connection refused" in caplog.text
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize(
    "url", ["redis+sentinel://a:26379/main", "redis+cluster://a", "redis://a:6379,b:6379"]
)
def test_the_url_of_several_servers_is_refused_by_name(url):
    with pytest.raises(SettingError, match="Sentinel or Redis Cluster"):
        RedisCache(url)


@pytest.mark.parametrize(
    ("options", "name"),
    [(["--sentinel"], "Sentinel"), (["--cluster-enabled", "yes", "--cluster-port"], "Cluster")],
)
def test_a_sentinel_or_a_clusters_node_is_refused_by_name(request, tmp_path, options, name):
    require(request, "redis-server")
    server = RedisServer(tmp_path, [*options, *[str(free_port())] * (name == "Cluster")])
    try:
        with pytest.raises(SettingError, match=name):
            RedisCache(server.url)
    finally:
        server.kill()


@pytest.mark.parametrize("is_fine", [False, True])
def test_an_entry_comes_back_whole(redis_server, is_fine):
    vectors = np.random.default_rng(0).standard_normal((9, 4), np.float32)
    (cache := RedisCache(redis_server.url)).keep("digest", kept := Int8Rows.of(vectors, is_fine))
    read = cache.read("digest", 9, lambda: Int8Rows.of(vectors[::4], is_fine), 4)
    np.testing.assert_equal(read.arrays(), kept.arrays())
