"""The made-up language's bundles as each release wrote them, and what they are asked.

`python -m tests.release.answers`, under release 675ded4, wrote answers.jsonl.
"""

import json
import random
from dataclasses import asdict
from pathlib import Path

from lafz import Lafz
from tests.samples import SHIPPED_NAMES
from tests.tiny_language import MOODS, ONLY_IN_DICTIONARY, VERB_OF, misspell, romanise, sentence

BUNDLES = Path(__file__).parents[1] / "bundles"
FORMATS = ("first-format", "second-format", "third-format")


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
    for name in FORMATS:
        lafz = open_format(name)
        for model in lafz.models():
            for job, fields in questions(model):
                given = json.loads(json.dumps(answer(lafz, job, fields)), parse_float=_rounded)
                print(json.dumps([name, given], ensure_ascii=False))
