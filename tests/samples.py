"""Text for tests. Code points are spelt out where an editor might normalise the glyphs."""

from pathlib import Path

from hypothesis import strategies as st

SHIPPED_NAMES = ["bn-cocnn", "hi-cocnn", "ur-Latn-cocnn", "ur-Latn-bert"]
ROMAN_URDU = SHIPPED_NAMES[2:]
FIRST_FORMAT_BUNDLE = Path(__file__).parent / "bundles/first-format"


def points(listing):
    return "".join(chr(int(point, 16)) for point in listing.split())


_AWKWARD = points(
    "200C 200D 200B FEFF A0 AD 9CD 94D 9BC 93C 9BE 9C7 9D7 93E 947 985 905 9A4 9B0 9AF"
)
any_text = st.text(
    st.one_of(
        st.sampled_from(_AWKWARD),
        st.sampled_from(" \n:|.'@#/aAwW1"),
        st.characters(min_codepoint=0x900, max_codepoint=0x9FF),
        st.characters(exclude_categories=["Cs"]),
    ),
    max_size=40,
)
