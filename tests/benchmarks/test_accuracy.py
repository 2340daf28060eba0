import lzma

import numpy as np
import pytest

from benchmarks.accuracy import classification, context, editing, figures, next_word, spelling
from benchmarks.accuracy.material import Material
from benchmarks.accuracy.report import CLASSIFICATION, Result, write_page


@pytest.fixture
def material(tmp_path):
    files = {
        "corpus/test.txt.xz": "प्रधानमंत्री नरेंद्र मोदी ने कहा कि भारत सरकार काम कर रही है।\n" * 20,
        "spelling/train.tsv": "wrong\tright\nसरकर\tसरकार\n",
        "spelling/test.tsv": "wrong\tright\nधन्यावद\tधन्यवाद\nभारत\tमहाभारत\n",
        "spelling/common.test.tsv": "wrong\tright\nमिडिया\tमीडिया\nभारत\tभरत\n",
        "errors/test.tsv": "wrong\tright\nमैं कल जाउंगा और वह भी\tमैं कल जाऊँगा और वे सब भी\n",
        "edited/test.txt.xz": "भारत सरकार काम कर रही है।\n\nयह नई योजणा है।\n",
        "classify/sentiment/test.tsv": "text\tlabel\nयह फोन बहुत शानदार है\tpositive\n",
    }
    for name, text in files.items():
        path = tmp_path / "hi" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lzma.compress(text.encode()) if name.endswith(".xz") else text.encode())
    return Material(tmp_path, "hi", "test")


def test_an_interval_is_as_wide_as_the_binomials():
    value, low, high = figures.share(np.arange(2500) < 1250)
    assert (value, high - low) == pytest.approx((50, 2 * 1.96), abs=0.3)


def test_a_predictor_is_scored_on_every_word_after_a_space(material):
    scores = next_word.score(lambda text, prefix: ["भारत", "सरकार"], material)
    assert [figure.value for figure in scores.values()] == pytest.approx(
        [100 / 11, 200 / 11, 50], abs=0.01
    )


def test_the_service_is_scored_on_each_job(material, engine, shipped):
    model = shipped["hi-cocnn"]
    check, plain = spelling.lafz(engine, model), spelling.lafz(engine, model, context=False)
    words = spelling.score(check, material)
    assert (words["Right word first"].value, words["Clean words flagged"].value) == (50, 0)
    read, unread = (context.score(c, plain, model, material) for c in (check, plain))
    assert read["Changes: recall"].value > unread["Changes: recall"].value > 0
    labelled = classification.score(
        classification.lafz(engine, "hi", "sentiment"), material, "sentiment"
    )
    assert labelled[classification.CLEAN].value == 100


def test_an_accepted_variant_of_the_editors_word_is_right(material, engine, shipped):
    scores = editing.score(spelling.lafz(engine, shipped["hi-cocnn"]), material)
    assert [figure.value for figure in scores.values()] == [100, 100, 0, 2, 50, 1, 0, 0, 10, 10]


def test_the_page_has_a_mean_only_where_every_task_was_scored(tmp_path):
    rows = [("Lafz", "a", 60), ("Lafz", "b", 80), ("Other", "a", 50)]
    results = [
        Result(CLASSIFICATION, system, task, "F1", figures.Figure(value, value, value))
        for system, task, value in rows
    ]
    write_page(results, "test", tmp_path / "page.md")
    lafz, other = (tmp_path / "page.md").read_text("utf-8").splitlines()[-2:]
    assert lafz.endswith("| 70.0 <sub>70.0–70.0</sub> |")
    assert other.endswith("</sub> |  |  |")
