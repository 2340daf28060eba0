"""The made-up language's bundles as each release wrote them, and what they are asked.

`python -m tests.bundles.recorded_answers FORMAT` prints a format's lines of recorded_answers.jsonl.
Release 675ded4 wrote those of the first three formats, and release 058e8c3 those of the fourth.
"""

import json
import random
import sys
from dataclasses import asdict
from pathlib import Path

from lafz import Lafz
from tests.samples import SHIPPED_NAMES
from tests.tiny_language import MOODS, ONLY_IN_DICTIONARY, VERB_OF, misspell, romanise, sentence

BUNDLES = Path(__file__).parent
FORMATS = ("first-format", "second-format", "third-format", "fourth-format")


def open_format(name):
    return Lafz(BUNDLES / name, exclude=SHIPPED_NAMES, device="cpu")


def questions(model):
    rng = random.Random(0)
    spell = romanise if model.script == "Latin" else str
    for noun, verb in list(VERB_OF.items())[1:4]:
        line, wrong = sentence(rng, rng.choice(list(MOODS))), misspell(verb)
        asked = {
            "predict-next": [
                {"text": f"{line} {noun}"},
                {"text": line, "prefix": noun[:1]},
                {"text": f"{ONLY_IN_DICTIONARY} {line * 20} {noun} {verb} . " * 2},
            ],
            "spellcheck": [
                {"text": f"{line} {noun} {wrong} .", "top_k": 8},
                {"text": f"{noun}{verb} . {noun[:4]} {noun[4:]} {verb}", "top_k": 2},
                {"text": f"{noun} {wrong}", "context": False, "top_k": 2},
                {"text": wrong, "method": "cosine", "top_k": 2},
            ],
            "fill-mask": [{"text": spell(f"{line} [MASK] {verb} .")}],
            "classify": [{"text": spell(line), "task": task} for task in model.tasks],
        }
        for job in sorted(model.jobs):
            yield from ((job, {**fields, "model": model.name}) for fields in asked[job])


def answer(lafz, job, fields):
    return asdict(getattr(lafz, job.replace("-", "_"))(**fields))


def _rounded(number):
    return round(float(number), 5)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        lafz = open_format(name)
        for model in lafz.models():
            for job, fields in questions(model):
                given = json.loads(json.dumps(answer(lafz, job, fields)), parse_float=_rounded)
                print(json.dumps([name, given], ensure_ascii=False))
