"""What HTML's elements mean for the text within them. HTML may stand in any kind of document."""

from collections.abc import Mapping

Attributes = Mapping[str, str | None]


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


NOT_PROSE = _tags("code kbd math pre samp script style svg textarea tt var")
# These end a paragraph that was left open.
BLOCKS = _tags(
    """address article aside blockquote center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre section summary
    table ul"""
)
# These part the words on their two sides. Any other tag may stand within a word.
BREAKS = BLOCKS | _tags(
    """audio body br button canvas caption embed head html iframe img input label legend noscript
    object optgroup option rp rt select tbody td template tfoot th thead title tr video"""
)
VOID = _tags("area base br col embed hr img input link meta source track wbr")


def wants_checking(attributes: Attributes) -> bool | None:
    """What an element's attributes ask for. With None it takes after its parent."""
    values = {(attributes.get(name) or "").strip().lower() for name in ("spellcheck", "translate")}
    if values & {"false", "no"} or "notranslate" in (attributes.get("class") or "").split():
        return False
    return True if values & {"true", "yes"} else None
