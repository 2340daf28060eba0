"""Spell English words by their sound, which their letters often hide."""

import math
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from lafz.text.tokens import WordCount
from lafz_training.data.files import read_columns, read_lines
from lafz_training.data.templates import WRITTEN
from lafz_training.sections import Section

_COMMONEST_WORDS, _SPELLINGS = 30_000, 3
_COST_OF_A_LATER_CHOICE = 0.9
_COUNT_WEIGHT = 0.6
_BEAM = 24
_SHORTEST_PART = 3  # of a compound that the script may write as two words

_Choices = list[list[str]]  # for each sound, its spellings, the usual one first


class Sounds(Section):
    """The schema of english-sounds.toml. Its keys are the CMU dictionary's sounds."""

    consonants: dict[str, str]  # spellings, the usual one first
    vowels: dict[str, str]  # each spelling has two forms: after a consonant, and elsewhere
    joiners: list[str]  # between two consonants
    nasals: dict[str, str] = {}  # a further spelling before a consonant
    before_a_cluster: str = ""  # may start a word such as school
    last_letters: dict[str, str] = {}  # how the vowel of "day" is written at a word's end

    def choices(self, sounds: Sequence[str]) -> _Choices:
        found = [["", self.before_a_cluster]] if self.before_a_cluster and sounds[0] == "S" else []
        for before, sound, after in zip(["", *sounds], sounds, [*sounds[1:], ""], strict=False):
            if sound in self.vowels:
                pairs = [spelling.split("/") for spelling in self.vowels[sound].split()]
                spellings = [pair[before not in self.consonants] for pair in pairs]
                is_last = not after and sound == "EY"
                found.append([self.last_letters.get(s, s) if is_last else s for s in spellings])
                continue
            spellings = self.consonants[sound].split()
            if after in self.consonants:
                spellings = [one + joiner for one in spellings for joiner in self.joiners]
                spellings += [self.nasals[sound]] if sound in self.nasals else []
            found.append(spellings)
        return found


def english_spellings(
    language: str,
    pronunciations: Path,
    counts: Path,
    lexicon: Mapping[str, int],
    is_a_phrase: Callable[[str, str], bool],
) -> dict[str, tuple[float, list[str]]]:
    """Return each common word's log count, and its spellings. The lexicon's are preferred."""
    text = (WRITTEN / language / "english-sounds.toml").read_text("utf-8")
    rules = Sounds.model_validate(tomllib.loads(unicodedata.normalize("NFC", text)))
    ranked = sorted(
        ((int(n), word) for word, n in read_columns(counts, "word", "count")), reverse=True
    )
    weights = {word: round(math.log(count), 1) for count, word in ranked[:_COMMONEST_WORDS]}
    prefixes = {word[:size] for word in lexicon for size in range(len(word) + 1)}
    attested, usual = dict[str, list[str]](), dict[str, str]()
    for word, sounds in _pronunciations(pronunciations):
        if word in weights and len(word) > 1:
            choices = rules.choices(sounds)
            attested[word] = _attested(choices, prefixes, lambda key: lexicon.get(key, 0))
            usual[word] = "".join(spellings[0] for spellings in choices)
    table = {}
    for word, spellings in attested.items():
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        parts = ((attested.get(word[:cut], ()), attested.get(word[cut:], ())) for cut in cuts)
        phrases = [
            f"{a} {b}"
            for firsts, lasts in parts
            for a in firsts
            for b in lasts
            if is_a_phrase(a, b)
        ]
        table[word] = weights[word], [*phrases[:1], *spellings][:_SPELLINGS] or [usual[word]]
    return table


def _pronunciations(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Stress is dropped, and the vowel of "her" becomes two sounds, as these scripts write it."""
    for line in read_lines(path):
        word, *sounds = line.partition("#")[0].replace(" ER", " AH R").split() or [""]
        if sounds:
            yield word.lower(), [sound.rstrip("012") for sound in sounds]


def _attested(choices: _Choices, prefixes: set[str], count: WordCount) -> list[str]:
    costs = {"": 0.0}
    for spellings in choices:
        longer: dict[str, float] = {}
        for start in sorted(costs, key=costs.__getitem__)[:_BEAM]:
            for rank, spelling in enumerate(spellings):
                if (both := start + spelling) in prefixes:
                    cost = costs[start] + _COST_OF_A_LATER_CHOICE * math.sqrt(rank)
                    longer[both] = min(cost, longer.get(both, cost))
        costs = longer
    words = filter(count, costs)
    return sorted(words, key=lambda w: costs[w] - _COUNT_WEIGHT * math.log(count(w)))[:_SPELLINGS]
