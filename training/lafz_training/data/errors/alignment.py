"""Find the edits by which a typed word differs from the word that was meant."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from lafz.text.edits import WORD_EDGE


class Edit(NamedTuple):
    """One difference between two words, with the character or word edge on each side of it."""

    before: str
    meant: str
    typed: str
    after: str

    def rules(self) -> tuple[tuple[str, str], ...]:
        """Return the edit as (meant, typed) pairs: alone, with either neighbour, and with both."""
        before, meant, typed, after = self
        return (
            (meant, typed),
            (before + meant, before + typed),
            (meant + after, typed + after),
            (before + meant + after, before + typed + after),
        )


def find_edits(meant: str, typed: str) -> list[Edit]:
    """Find the differences between two words. A swap of two neighbouring letters is one edit."""
    framed = WORD_EDGE + meant + WORD_EDGE
    edits = []
    in_meant = in_typed = 0
    # The last matching block is empty and lies at the end of both words.
    for meant_at, typed_at, size in Levenshtein.editops(meant, typed).as_matching_blocks():
        pair = meant[in_meant : in_meant + 2]
        is_within_swap = size == 1 and meant_at + typed_at == in_meant + in_typed + 1
        if is_within_swap and pair[::-1] == typed[in_typed : in_typed + 2] != pair:
            continue
        if meant_at > in_meant or typed_at > in_typed:
            stretch = meant[in_meant:meant_at], typed[in_typed:typed_at]
            edits.append(Edit(framed[in_meant], *stretch, framed[meant_at + 1]))
        in_meant, in_typed = meant_at + size, typed_at + size
    return edits
