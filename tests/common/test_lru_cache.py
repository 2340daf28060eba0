from hypothesis import given
from hypothesis import strategies as st

from lafz.common.lru_cache import LruCache


@given(st.lists(st.lists(st.integers(0, 9))), st.integers(1, 12))
def test_any_size_gives_every_value_and_computes_none_twice_in_a_call(calls, size):
    asked = []
    squares = LruCache(size).memoize(lambda keys: asked.append(keys) or [k * k for k in keys])
    for keys in calls:
        assert squares(keys) == [key * key for key in keys]
    assert all(len(keys) == len(set(keys)) for keys in asked)
    if size >= 10:
        assert sum(map(len, asked)) == len({key for keys in calls for key in keys})
