import gc
import json
from dataclasses import asdict

import numpy as np
import pytest

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.bundles.manifest import FLOAT_READOUT, INTEGER_READOUT
from lafz.jobs.engine import Engine
from lafz.jobs.loading import load_model
from lafz.jobs.requests import (
    ClassifyRequest,
    FillMaskRequest,
    PredictNextRequest,
    SpellcheckRequest,
)
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import CPU, CUDA, Graph, Runtime, choose_runtime
from lafz.settings import Settings
from tests.samples import ROMAN_URDU, SENTENCES, alike

HEAVY = ("Conv", "Gemm", "MatMul", "Softmax", "TopK")


@pytest.fixture(params=[CPU, pytest.param(CUDA, marks=pytest.mark.gpu)])
def provider(request):
    """On the CPU these tests check only themselves."""
    if request.param == CUDA and choose_runtime("auto", 1).provider != CUDA:
        pytest.skip("CUDA does not work here")
    return request.param


def test_the_gpus_readout_gives_the_sums_of_the_cpus(engine):
    network = engine.models[2].network
    inputs = {
        "states": network.last_states([["aap", "kaise", "hain", "ye", "kya"]], 5)[0],
        "places": np.arange(0, 100_000, 7),
        "count": np.array([10]),
        "barring": np.zeros(len(network.top_words), np.float32),
    }
    paths = (SHIPPED / ROMAN_URDU[0] / name for name in (INTEGER_READOUT, FLOAT_READOUT))
    for ours, theirs in zip(*(Graph(path, Runtime()).run(**inputs) for path in paths), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_answers_agree_with_the_cpus(engine, provider):
    other = Engine(Settings(device="cuda")) if provider == CUDA else engine
    requests = [FillMaskRequest(text="main school ja [MASK] hoon", top_k=1)]
    for text in SENTENCES:
        requests += [kind(text=text, top_k=1) for kind in (PredictNextRequest, SpellcheckRequest)]
        requests.append(ClassifyRequest(text=text))
    expected = [asdict(engine.answer([request])[0]) for request in requests]
    assert list(map(asdict, other.answer(requests))) == alike(expected, 0.01)


@pytest.mark.parametrize("name", ROMAN_URDU)
def test_no_heavy_node_runs_anywhere_else(provider, name, tmp_path):
    load_model(read_bundle(SHIPPED / name), (), Runtime(provider, profiles=tmp_path), CnnvecCache())
    gc.collect()  # a graph writes its profile as it ends
    events = [event for path in tmp_path.iterdir() for event in json.loads(path.read_bytes())]
    nodes = [event["args"] for event in events if "provider" in event.get("args", {})]
    assert {n["provider"] for n in nodes if any(op in n["op_name"] for op in HEAVY)} == {provider}
