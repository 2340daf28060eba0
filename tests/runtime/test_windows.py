from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.manifest import Stages
from lafz.text.rows import run_members, whole_rows
from lafz_training.toolkit import windows_of

texts = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=9), min_size=1, max_size=6)
stages = st.builds(Stages, count=st.integers(1, 3), width=st.integers(1, 4))


def computed(words, windows):
    """Compute the states of a stand-in network, whose state is the list of all that it has read."""
    states = words
    for cells in windows.values():
        states = [tuple([None, *states][cell] for cell in window) for window in cells.tolist()]
    return states


def every_state(row, stages):
    for _ in range(stages.count):
        padded = [None] * (stages.width - 1) + row
        row = [tuple(padded[index : index + stages.width]) for index in range(len(row))]
    return row


@given(texts, stages)
def test_the_windows_give_each_rows_last_state(rows, stages):
    assert computed(*windows_of(rows, stages, every=False)) == [
        every_state(row, stages)[-1] for row in rows
    ]


@given(texts, stages)
def test_the_windows_give_every_state_of_each_row(rows, stages):
    states, (members, present) = (
        computed(*windows_of(rows, stages, every=True)),
        run_members(whole_rows(rows)).values(),
    )
    pooled = [
        [states[index] for index in indices[mask > 0]]
        for indices, mask in zip(members, present, strict=True)
    ]
    assert pooled == [every_state(row, stages) for row in rows]


def test_a_stage_computes_only_what_is_read_and_a_shared_beginning_once():
    _, windows = windows_of(["abcdefgh", "abcdefgi"], Stages(count=3, width=3), every=False)
    assert list(map(len, windows.values())) == [6, 4, 2]
