import gc
import json
from dataclasses import asdict

import pytest

from lafz.bundles.bundle import SHIPPED
from lafz.engine import engine as engine_module
from lafz.engine.engine import Engine
from lafz.engine.loading import load_every_job, open_models
from lafz.engine.settings import Settings
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.fill_mask.schema import FillMaskRequest
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.runtime.sessions.devices import choose_runtime
from lafz.runtime.sessions.graphs import CUDA, Runtime
from lafz.runtime.storage.cnnvec_cache import CnnvecCache
from tests.samples import SENTENCES, THIRD_FORMAT_BUNDLES, alike

HEAVY = ("Conv", "Gemm", "MatMul", "Softmax", "TopK")


class AsOnAGpu(Runtime):
    """The graphs and the sizes of runs that a GPU gets, on the CPU."""

    is_gpu = True


@pytest.fixture
def _cuda():
    if choose_runtime("auto").provider != CUDA:
        pytest.skip("CUDA does not work here")


def answers(engine):
    requests = [FillMaskRequest(text="main school ja [MASK] hoon", top_k=1)]
    requests += [ClassifyRequest(text=text, model="ur-Latn-bert") for text in SENTENCES]
    for text in [*SENTENCES, " ".join(SENTENCES[4:] * 9)]:
        requests += [kind(text=text, top_k=1) for kind in (PredictNextRequest, SpellcheckRequest)]
        requests.append(ClassifyRequest(text=text))
    return list(map(asdict, engine.answer(requests)))


def test_the_gpus_graphs_and_runs_give_the_cpus_answers(engine, monkeypatch):
    monkeypatch.setattr(engine_module, "choose_runtime", lambda *_: AsOnAGpu())
    assert answers(Engine(Settings(), defer=True)) == alike(answers(engine), 1e-3)


def test_a_gpu_reads_an_older_bundles_words_out_in_floats(monkeypatch, tmp_path):
    def predictions():
        engine = Engine(Settings(models=[THIRD_FORMAT_BUNDLES / "tiny"]), defer=True)
        return list(map(asdict, engine.answer([PredictNextRequest(model="tiny")] * 3)))

    expected = predictions()
    monkeypatch.setattr(engine_module, "choose_runtime", lambda *_: AsOnAGpu(profiles=tmp_path))
    assert predictions() == alike(expected, 1e-3)
    gc.collect()  # a graph writes its profile as it ends
    opened = {path.name.partition("_")[0] for path in tmp_path.iterdir()}
    assert opened & {"readout-float", "readout-integer"} == {"readout-float"}


@pytest.mark.gpu
@pytest.mark.usefixtures("_cuda")
def test_answers_agree_with_the_cpus(engine):
    assert answers(Engine(Settings(device="cuda"))) == alike(answers(engine), 0.01)


@pytest.mark.gpu
@pytest.mark.usefixtures("_cuda")
def test_no_heavy_node_runs_on_the_cpu(tmp_path):
    load_every_job(open_models([SHIPPED], (), Runtime(CUDA, profiles=tmp_path), CnnvecCache()))
    gc.collect()
    events = [event for path in tmp_path.iterdir() for event in json.loads(path.read_bytes())]
    nodes = [event["args"] for event in events if "provider" in event.get("args", {})]
    assert {n["provider"] for n in nodes if any(op in n["op_name"] for op in HEAVY)} == {CUDA}
