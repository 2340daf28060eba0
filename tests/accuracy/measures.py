"""Score the shipped models on the lines beside this file, as percentages.

No line may occur in the training text.
`python -m tests.accuracy.measures` prints a new baseline.toml.
"""

import re
import tomllib
import unicodedata
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from lafz import Lafz
from lafz.text.tokeniser import tokeniser_for
from lafz_training.data.errors.misspellings import listed_corrections

FOLDER = Path(__file__).parent
LANGUAGES = sorted(path.parent.name for path in FOLDER.glob("*/sentences.txt"))

_ERROR = re.compile(r"\{(.*?)\|(.*?)\}")
_WORD = re.compile(r"[^\s,.!?\u0964]+")


def _same(word):
    return unicodedata.normalize("NFC", word.lower())


def _percent(hits):
    return round(100 * fmean(hits), 1)


def _marked(language):
    lines = (FOLDER / language / "sentences.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def _labelled(language):
    return tomllib.loads((FOLDER / language / "labels.toml").read_text("utf-8"))


def _right_lines(language):
    groups = (texts for labels in _labelled(language).values() for texts in labels.values())
    labelled = [text for texts in groups for text in texts]
    return [_ERROR.sub(r"\2", line) for line in _marked(language)] + labelled


def _words(language):
    return [word for line in _right_lines(language) for word in _WORD.finditer(line)]


def _offers(answer, word):
    return _same(word[0]) in [_same(prediction.word) for prediction in answer.predictions]


def next_word(lafz, language):
    def is_offered(word, letters):
        before, prefix = word.string[: word.start()], _same(word[0])[:letters]
        return _offers(lafz.predict_next(before, prefix=prefix, **options), word)

    options = {"language": language, "top_k": 3, "allow_offensive": True}
    words = [word for word in _words(language) if word.start()]
    return {
        "top3": _percent(is_offered(word, 0) for word in words),
        "top3_after_two_letters": _percent(is_offered(w, 2) for w in words if len(w[0]) > 3),
    }


def spelling(lafz, language):
    """An error on one of Lafz's own lists is found by looking it up, so it is scored apart."""
    tokeniser = tokeniser_for(language)
    listed = listed_corrections(language, tokeniser)
    hits = defaultdict(list)
    for line in _marked(language):
        errors = lafz.spellcheck(_ERROR.sub(r"\1", line), language=language).errors
        found = {error.word: error for error in errors if error.suggestions}
        for typed, meant in _ERROR.findall(line):
            error = found.get(typed)
            kind = "listed" if tokeniser.normalise(typed) in listed else "unlisted"
            is_first = bool(error) and _same(error.suggestions[0].word) == _same(meant)
            hits[f"{kind}_first_right"].append(is_first)
            hits[f"{kind}_fixed"].append(is_first and error.applied)
    checks = lafz.spellcheck(_right_lines(language), language=language)
    return {
        **{name: _percent(hits[name]) for name in sorted(hits)},
        "right_lines_unflagged": _percent(not check.errors for check in checks),
    }


def classification(lafz, language):
    return {
        f"{model.name}_{task}": _percent(
            answer.label == label
            for label, texts in _labelled(language)[task].items()
            for answer in lafz.classify(texts, task=task, model=model.name)
        )
        for model in lafz.models()
        if model.language == language
        for task in model.tasks
    }


def fill_mask(lafz, language):
    if not any(m.language == language and "fill-mask" in m.jobs for m in lafz.models()):
        return {}
    words = _words(language)
    texts = [f"{w.string[: w.start()]}[MASK]{w.string[w.end() :]}" for w in words]
    answers = lafz.fill_mask(texts, language=language, allow_offensive=True)
    return {"top5": _percent(map(_offers, answers, words))}


MEASURES = {job.__name__: job for job in (next_word, spelling, classification, fill_mask)}


if __name__ == "__main__":
    shipped = Lafz(device="cpu")
    for name, measure in MEASURES.items():
        for tag in LANGUAGES:
            if figures := measure(shipped, tag):
                print(f"[{name}.{tag}]", *(f"{k} = {v}" for k, v in figures.items()), "", sep="\n")
