import csv
import io
import json

import numpy as np
import pytest
from sklearn import metrics

from lafz.jobs.classification.evaluation import Evaluation

GOOD, BAD = "bohat acha mobile hai", "bilkul bakwas aur ghatiya cheez hai"
ROWS = [
    (GOOD, "Positive "),
    (GOOD, "positive"),
    (GOOD, "negative"),
    (BAD, "negative"),
    (" ", "neutral"),
    (BAD, ""),
]


def test_the_figures_are_scikit_learns():
    rng = np.random.default_rng(0)
    truths, scores = rng.integers(3, size=400), rng.dirichlet([1, 1, 1], 400)
    found, answers = Evaluation.of("abc", truths, scores), scores.argmax(1)
    expected = metrics.precision_recall_fscore_support(truths, answers)[:3]
    values = [[figure.value for figure in measures.values()] for measures in found.labels.values()]
    assert pytest.approx(100 * np.array(expected), abs=0.01) == np.array(values).T
    assert [list(row.values()) for row in found.confusions.values()] == metrics.confusion_matrix(
        truths, answers
    ).tolist()
    assert found.accuracy.high - found.accuracy.low == pytest.approx(9.2, abs=1)
    half = next(index for index in found.thresholds["a"] if index.threshold == 0.5)
    assert half.recall == pytest.approx(
        100 * metrics.recall_score(truths == 0, scores[:, 0] >= 0.5), abs=0.01
    )


@pytest.mark.parametrize(
    "content",
    [
        "Our labels\n\nText;Label\n" + "".join(f"{text};{label}\n\n" for text, label in ROWS),
        "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in ROWS),
    ],
)
def test_a_table_is_scored_and_rows_left_out_are_counted(lafz, content):
    run = lafz("evaluate", "-", "--json", stdin=content)
    found = json.loads(run.stdout)
    assert (found["texts"], found["accuracy"][0], found["confusions"]["negative"]["positive"]) == (
        4,
        75,
        1,
    )
    assert run.stderr.count("left out 1 of the rows") == 2
    assert "Confusion matrix" in lafz("evaluate", "-", stdin=content).stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"text,label\n{GOOD},good\n", "Its labels are negative"),
        (f"text\n{GOOD}\n", "label"),
        ("text,label\n", "no row"),
    ],
)
def test_a_table_that_cannot_be_scored_names_the_cause(lafz, content, cause):
    run = lafz("evaluate", "-", stdin=content)
    assert (run.exit_code, cause in run.stderr) == (2, True)


def test_classify_takes_several_tasks_and_adds_details(lafz):
    table = f"text\n{GOOD}\nthank you for the lovely present\nрусский\n"
    run = lafz("classify", "-", "--task", "sentiment", "--task", "hate", "--details", stdin=table)
    urdu, english, russian = csv.DictReader(io.StringIO(run.stdout))
    assert (urdu["sentiment_label"], urdu["hate_label"], urdu["warnings"]) == (
        "positive",
        "normal",
        "",
    )
    assert (english["language"], english["warnings"]) == ("en", "")
    assert (russian["hate_score"], russian["error"][:27]) == ("", "No model reads the Cyrillic")


def test_each_language_has_its_own_figures_and_wrong_rows_are_written(lafz, tmp_path):
    rows = [(GOOD, "positive"), (GOOD, "negative"), ("পণ্যটি খুব ভালো, দারুণ লেগেছে", "positive")]
    content = "id;text;label\n" + "".join(f"{i};{a};{b}\n\n" for i, (a, b) in enumerate(rows))
    found = json.loads(lafz("evaluate", "-", "--json", "--mistakes", "w.csv", stdin=content).stdout)
    by_language = {
        tag: (one["texts"], one["accuracy"][0]) for tag, one in found["languages"].items()
    }
    assert by_language == {"bn": (1, 100), "ur-Latn": (2, 50)}
    (wrong,) = csv.DictReader(io.StringIO((tmp_path / "w.csv").read_text()), delimiter=";")
    assert (wrong["id"], wrong["label"], wrong["answer"]) == ("1", "negative", "positive")


def test_the_mistakes_never_replace_the_table(lafz, tmp_path):
    (table := tmp_path / "a.csv").write_text(content := f"text,label\n{GOOD},positive\n")
    assert lafz("evaluate", "a.csv", "--mistakes", "./a.csv").exit_code == 2
    assert table.read_text() == content


def test_each_category_of_abuse_has_its_own_figures(lafz):
    content = (
        "text,label,Category\n"
        "I am going to kill you tonight,offensive,Threat\n"
        f'{GOOD},offensive,"threat, spam"\n'
        f"{GOOD},normal,\n"
    )
    run = lafz("evaluate", "-", "--task", "hate", "--json", stdin=content)
    ((name, threat),) = json.loads(run.stdout)["categories"].items()
    figures = threat["labels"]["present"]
    assert (name, figures["precision"][0], figures["recall"][0]) == ("threat", 100, 50)
    assert "no figures for spam" in run.stderr
    assert "threat " in lafz("evaluate", "-", "--task", "hate", stdin=content).stdout
