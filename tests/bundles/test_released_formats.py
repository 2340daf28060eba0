"""A bundle that a release made still loads, and answers as it did then."""

import json
from pathlib import Path

import pytest

from tests.bundles.recorded_answers import FORMATS, answer, open_format, questions
from tests.samples import alike

FOLDER = Path(__file__).parent


def fields_of(then, now):
    """`now`, less the fields that were added since."""
    if isinstance(then, dict):
        return {field: fields_of(value, now[field]) for field, value in then.items()}
    if isinstance(then, list) and len(then) == len(now):
        return list(map(fields_of, then, now))
    return now


def findings_of(recorded):
    """A bundle decides what is found. Which fixes are safe to apply is the code's own decision."""
    if "errors" not in recorded:
        return recorded
    errors = [{k: v for k, v in error.items() if k != "applied"} for error in recorded["errors"]]
    return {k: v for k, v in recorded.items() if k != "corrected"} | {"errors": errors}


@pytest.mark.parametrize("name", FORMATS)
def test_a_bundle_of_each_format_answers_as_it_did(name):
    rows = map(json.loads, (FOLDER / "recorded_answers.jsonl").read_text("utf-8").splitlines())
    recorded, lafz = (
        [given for format_name, given in rows if format_name == name],
        open_format(name),
    )
    asked = [question for model in lafz.models() for question in questions(model)]
    for question, then in zip(asked, recorded, strict=True):
        job, fields = question
        # Release 675ded4 reported every unknown word, as `strict` does now.
        is_strict = job == "spellcheck" and name != "fourth-format"
        now = answer(lafz, job, fields | {"strict": True} if is_strict else fields)
        # A state that lies between two steps of the readout may round otherwise on another CPU.
        assert fields_of(then := findings_of(then), now) == alike(then, 2e-3)
