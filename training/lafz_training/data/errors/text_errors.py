"""Plant errors in running text: misspelt words, and words wrongly joined or split."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import regex

from lafz.text.scripts import is_word_in
from lafz.text.tokens import LONGEST_WORD
from lafz_training.data.errors.misspeller import Misspeller

FindingKind = Literal["misspelt", "joined", "split"]

_SHARES: dict[FindingKind, float] = {"misspelt": 0.8, "joined": 0.1, "split": 0.1}
_CONFUSED_SHARE = 0.5  # of the rate, on top of it
_SHORTEST_TO_SPLIT = 4
_LETTER_WITH_ITS_MARKS = regex.compile(r"\X")


class Planted(NamedTuple):
    start: int  # among the noisy text's keys
    end: int
    meant: str  # a space parts two words
    kind: FindingKind


@dataclass(frozen=True)
class ErrorPlanter:
    script: str
    misspeller: Misspeller
    confused: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a word, and its rivals

    def plant(
        self, keys: Sequence[str], rate: float, rng: random.Random
    ) -> tuple[list[str], list[Planted]]:
        """`rate` is the share of the script's words at which an error is tried."""
        noisy: list[str] = []
        planted: list[Planted] = []
        index = 0
        while index < len(keys):
            meant = typed = [keys[index]]
            if rng.random() < rate and is_word_in(keys[index], self.script):
                kind = rng.choices(list(_SHARES), list(_SHARES.values()))[0]
                meant, typed = self._error(kind, keys[index : index + 2], rng) or (meant, typed)
            elif (
                rivals := self.confused.get(keys[index])
            ) and rng.random() < _CONFUSED_SHARE * rate:
                kind, typed = "misspelt", [rng.choice(rivals)]
            if typed != meant:
                planted.append(Planted(len(noisy), len(noisy) + len(typed), " ".join(meant), kind))
            noisy += typed
            index += len(meant)
        return noisy, planted

    def _error(
        self, kind: FindingKind, ahead: Sequence[str], rng: random.Random
    ) -> tuple[list[str], list[str]] | None:
        """The words meant and the words typed, if this kind of error can happen here."""
        word, whole = ahead[0], "".join(ahead)
        if kind == "misspelt":
            return [word], [self.misspeller.misspell(word, rng)]
        if kind == "joined":
            can_join = is_word_in(ahead[-1], self.script) and len(whole) <= LONGEST_WORD
            return (list(ahead), [whole]) if can_join else None
        cuts = [letter.start() for letter in _LETTER_WITH_ITS_MARKS.finditer(word)][1:]
        cuts = [cut for cut in cuts if "'" not in word[cut - 1 : cut + 1]]
        if not cuts or len(word) < _SHORTEST_TO_SPLIT:
            return None
        cut = rng.choice(cuts)
        return [word], [word[:cut], word[cut:]]
