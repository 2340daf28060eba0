"""Text for tests. Code points are spelt out where an editor might normalise the glyphs."""

import random
from pathlib import Path

import pytest
from hypothesis import strategies as st

from lafz.text.tokeniser import tokeniser_for

SHIPPED_NAMES = [
    "bn-cocnn",
    "hi-cocnn",
    "ur-Latn-cocnn",
    "ur-Latn-bert",
    "ur-cocnn",
    "bn-Latn-cocnn",
    "language-detector",
]
ROMAN_URDU = ["ur-Latn-cocnn", "ur-Latn-bert"]
FIRST_FORMAT_BUNDLE = Path(__file__).parent / "bundles/first-format"
THIRD_FORMAT_BUNDLES = Path(__file__).parent / "bundles/third-format"
ONE_MODEL = {"LAFZ_EXCLUDE": ",".join(name for name in SHIPPED_NAMES if name != "ur-Latn-cocnn")}
TINY = {"LAFZ_MODELS": str(FIRST_FORMAT_BUNDLE), "LAFZ_EXCLUDE": ",".join(SHIPPED_NAMES)}

tokenise = tokeniser_for()
normalise = tokenise.normalise


SENTENCES = [
    "আমি কাল হাস্পাতালে যাব",
    "তোমাকে অনেক ধন্নবাদ। আজ বিকেলে আমরা সবাই মিলে নদীর ধারে বেড়াতে যাব এবং",
    "आप कैसे",
    "सरकार ने किसानों के लिए नई योजणा की घोसणा की है और",
    "bohat shukirya",
    "ye mobile bohat acha hai lekin is ki betteri jaldi khatam ho jati hai aur",
    "wo",
]


def alike(answer, tolerance=1e-4):
    """Equal to the same JSON, but for rounding."""
    if isinstance(answer, dict):
        return {name: alike(value, tolerance) for name, value in answer.items()}
    if isinstance(answer, list):
        return [alike(value, tolerance) for value in answer]
    return pytest.approx(answer, abs=tolerance) if isinstance(answer, float) else answer


def known_miss(*values):
    """An example that a shipped model gets wrong. The test fails once the model gets it right."""
    return pytest.param(
        *values, marks=pytest.mark.xfail(reason="a known miss of the model", strict=True)
    )


def nonsense(words, letters=6):
    """So many random words, each with a common one after it, so that the text is Roman Urdu."""
    rng, common = random.Random(words), ["hai", "aur", "nahi", "bhi", "kya", "yeh", "woh", "tha"]
    pairs = (
        ("".join(rng.choices("abdhiklmnrstu", k=letters)), rng.choice(common)) for _ in range(words)
    )
    return " ".join(map(" ".join, pairs))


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
