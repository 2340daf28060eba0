import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA, Postfix, Prefix

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.jobs.spelling.ranking.edit_costs import EditCosts, edit_rule_arrays
from lafz.runtime.components import Components
from lafz_training.data.errors.alignment import find_edits
from lafz_training.toolkit.spelling import StoredRules, WordDescriber

words = st.text("abñক😀", max_size=7)


@settings(max_examples=500)
@given(words, words)
@example("abc", "bac")
@example("a" * 64, "ক" * 64)
def test_the_service_costs_the_edits_that_training_counted(meant, typed):
    edits, rules = find_edits(meant, typed), {}
    for index, (source, other) in enumerate(rule for edit in edits for rule in edit.rules()):
        rules.setdefault(source, {})[other] = 1 / (2 + index)
    seen = unseen = 0
    for edit in edits:
        least = math.exp(-9 - 3 * (max(len(edit.meant), len(edit.typed)) - 1))
        seen -= math.log(sum(rules[source][other] for source, other in edit.rules()) / 4 + least)
        unseen -= math.log(least)
    slips = EditCosts(edit_rule_arrays({"seen": rules, "unseen": {}}))([meant], [typed])
    assert slips.edits.tolist() == [len(edits)]
    assert slips.costs[0].tolist() == pytest.approx([seen, unseen])


@pytest.fixture(scope="module")
def describe():
    components = Components(read_bundle(SHIPPED / "ur-Latn-cocnn"))
    return WordDescriber(components, {"a": ""}, StoredRules(), 32)


@given(st.text("aehikmnrt", min_size=1, max_size=9))
def test_a_candidates_distances_are_rapidfuzzs(describe, typed):
    ((rows, candidates),) = describe([typed], {})
    columns = [describe.names.index(name) for name in ("distance", "same_start", "same_end")]
    measures = OSA.distance, Prefix.normalized_similarity, Postfix.normalized_similarity
    for row, key in zip(rows, candidates.hypotheses, strict=True):
        assert row[columns].tolist() == pytest.approx([m(typed, key) for m in measures])
    assert typed not in candidates.keys
    assert len(set(candidates.keys)) == len(candidates.keys)
