import re

from hypothesis import given
from hypothesis import strategies as st
from pygls.workspace import PositionCodec

from lafz.formats.prose import Location
from lafz.jobs.spelling.findings import Finding, Suggestion
from lafz.lsp.diagnostics import Diagnostics
from lafz.lsp.paragraphs import Placed

FOUND = {
    word: [(Finding(word, 0, 1, False, [Suggestion(word * 2, 1, 0)]), Location(0, 1, None))]
    for word in "xy"
}


def found_in(source):
    return [Placed(one.start(), FOUND[one[0]]) for one in re.finditer("[xy]", source)]


@given(st.lists(st.text("xya😀\n\r", max_size=8), max_size=6), st.sampled_from(["utf-8", "utf-16"]))
def test_the_versions_before_change_no_diagnostic(versions, encoding):
    kept, codec = Diagnostics(), PositionCodec(encoding)
    for source in versions:
        fresh = Diagnostics()(source, found_in(source), codec)
        assert kept(source, found_in(source), codec) == fresh
        assert len(fresh) == len(found_in(source))


def test_a_line_that_did_not_change_keeps_its_diagnostics():
    diagnostics = Diagnostics()
    before, after = (diagnostics(s, found_in(s), PositionCodec()) for s in ("x\ny", "ax\ny"))
    assert [one is other for one, other in zip(before, after, strict=True)] == [False, True]
