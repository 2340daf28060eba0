import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict

import pytest

from lafz import Lafz, LafzError, NextWords, RequestError
from lafz.engine.jobs import JOBS
from lafz.runtime import components
from tests.samples import FIRST_FORMAT_BUNDLE, SENTENCES, SHIPPED_NAMES, alike
from tests.tiny_language import VERB_OF


@pytest.mark.parametrize(
    ("job", "texts", "fields"),
    [
        ("predict-next", SENTENCES, {"top_k": 2}),
        ("spellcheck", SENTENCES, {"known_words": ["betteri"]}),
        ("classify", SENTENCES[2:], {"task": "hate"}),
        ("fill-mask", ["main school ja [MASK] hoon", "[MASK] acha hai"], {}),
    ],
)
def test_a_text_or_a_list_is_answered_as_over_http(library, ask, job, texts, fields):
    method = getattr(library, job.replace("-", "_"))
    expected = alike([ask(job, text=text, **fields) for text in texts])
    assert [asdict(answer) for answer in method(texts, **fields)] == expected
    assert asdict(method(texts[0], **fields)) == expected[0]
    assert method([], **fields) == []


def test_every_job_has_its_method():
    assert all(hasattr(Lafz, job.name.replace("-", "_")) for job in JOBS)


def test_a_list_may_be_longer_than_a_batch(library):
    answers = library.predict_next(["wo", "आप"] * 150, top_k=1)
    assert [answer.language for answer in answers] == ["ur-Latn", "hi"] * 150


@pytest.mark.parametrize(
    ("text", "fields", "code"),
    [
        ("secret", {"top_k": 0}, "invalid_value"),
        ("secret", {"topk": 1}, "unknown_field"),
        ("secret\ud83d", {}, "invalid_value"),
        (b"secret", {}, "invalid_value"),
        (None, {}, "invalid_value"),
        (["wo", "தமிழ்"], {}, "unsupported_language"),
        ("secret" * 20_000, {}, "text_too_long"),
    ],
    ids=range(7),
)
def test_a_bad_call_raises_the_code_that_http_gives(library, text, fields, code):
    with pytest.raises(RequestError) as raised:
        library.predict_next(text, **fields)
    assert pickle.loads(pickle.dumps(raised.value)).code == code
    assert "secret" not in str(raised.value)


def test_a_folder_adds_its_model():
    lafz = Lafz(str(FIRST_FORMAT_BUNDLE))
    assert "gu" in [model.language for model in lafz.models()]
    assert isinstance(lafz.predict_next(language="gu"), NextWords)


def test_importing_the_package_opens_no_runtime():
    check = "import sys, lafz.text.tokens; sys.exit('onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_a_model_that_cannot_load_is_tried_once(monkeypatch):
    tries = []
    monkeypatch.setattr(components, "Cocnn", lambda *_: tries.append(1) or 1 / 0)
    with pytest.raises(LafzError, match="cannot be loaded"):
        Lafz().predict_next(["wo"] * 3)
    assert len(tries) == 1


@pytest.mark.parametrize("bad", [None, " ", "a" * 100_001], ids=["none", "no words", "long"])
def test_an_error_in_a_list_names_its_place(library, bad):
    with pytest.raises(RequestError, match="At index 1 of the list"):
        library.classify(["acha", bad, None])


def test_a_process_pool_loads_a_pickled_instance_once_for_each_worker():
    lafz = Lafz(FIRST_FORMAT_BUNDLE, exclude=SHIPPED_NAMES)
    assert pickle.loads(pickle.dumps(lafz)) is pickle.loads(pickle.dumps(lafz))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(lafz.predict_next, VERB_OF)) == list(map(lafz.predict_next, VERB_OF))


FORKING = """
import os, sys, threading, time
from lafz import Lafz

lafz = Lafz(threads=2, device="cpu")
threading.Thread(target=lafz.classify, args=("acha hai",)).start()
time.sleep(float(sys.argv[1]))
if child := os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
print(lafz.classify("bohat acha " * 300).model)
"""


@pytest.mark.parametrize("seconds", ["0.1", "4"], ids=["while loading", "after a run"])
def test_a_forked_child_answers_and_ends(seconds):
    run = subprocess.run([sys.executable, "-c", FORKING, seconds], capture_output=True, timeout=60)
    assert (run.returncode, run.stdout) == (0, b"ur-Latn-cocnn\n")
