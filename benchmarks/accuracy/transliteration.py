"""Transliteration from Roman letters: the service, and Phonetisaurus."""

import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.accuracy.figures import Figures, ratio, share
from benchmarks.accuracy.material import WORD, Material
from lafz.engine.engine import Engine
from lafz.jobs.transliteration.job import TRANSLITERATE
from lafz.jobs.transliteration.schema import TransliterateRequest

Convert = Callable[[Sequence[str]], list[str]]

_WORDS, _SENTENCES = 2000, 600
_ORDER, _BEST = 6, 20
_COUNT_WEIGHTS = (0.5, 1.0, 1.5)
_UNSEEN_COUNT = 0.1


def score(convert: Convert, material: Material) -> Figures:
    def outcomes(kind: str, count: int) -> list[tuple[list[str], list[str]]]:
        rows = _sample(material.romanised(kind, material.split), count)
        written = convert([roman for roman, _ in rows])
        return [
            (material.words(a), material.words(b)) for a, (_, b) in zip(written, rows, strict=True)
        ]

    slips = [(Levenshtein.distance(a, b), len(b)) for a, b in outcomes("sentences", _SENTENCES)]
    return {
        "Words right": share([a == b for a, b in outcomes("words", _WORDS)]),
        "Word errors in sentences": ratio(slips),
    }


def lafz(engine: Engine, language: str) -> Convert:
    return lambda texts: [
        engine.ask(TRANSLITERATE, TransliterateRequest(text=text, to=language)).transliterated
        for text in texts
    ]


class Phonetisaurus:
    """A joint 6-gram model of Lafz's training pairs. Word counts rerank its 20 best."""

    def __init__(self, material: Material, work: Path) -> None:
        import phonetisaurus

        self._material, self._environment = material, phonetisaurus.guess_environment()
        self._programs = Path(self._environment["PATH"].split(":")[0])
        self.model = work.absolute() / f"phonetisaurus-{material.language}" / "model.fst"
        if not self.model.exists():
            self._train()

    def __call__(self, texts: Sequence[str]) -> list[str]:
        dev = _sample(self._material.romanised("words", "dev"), _WORDS)
        words = {
            word for text in [*texts, *(r for r, _ in dev)] for word in self._material.words(text)
        }
        found = self.decode(sorted(filter(str.isascii, words)), _BEST)
        counts, normalise = self._material.corpus.counts, self._material.tokeniser.normalise

        def best(word: str, weight: float) -> str:
            costs = found.get(normalise(word), {word: 0})
            return min(costs, key=lambda s: costs[s] - weight * math.log(counts[s] + _UNSEEN_COUNT))

        weight = max(_COUNT_WEIGHTS, key=lambda w: sum(best(a, w) == normalise(b) for a, b in dev))
        return [WORD.sub(lambda word: best(word[0], weight), text) for text in texts]

    def decode(self, words: Iterable[str], count: int) -> dict[str, dict[str, float]]:
        """Return each word's spellings, with their costs."""
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listed:
            listed.write("".join(f"{word}\n" for word in words))
            listed.flush()
            options = f"--model={self.model}", f"--wordlist={listed.name}", f"--nbest={count}"
            printed = self._run(self._programs / "phonetisaurus-g2pfst", *options)
        found: dict[str, dict[str, float]] = {}
        for word, cost, letters in (line.split("\t") for line in printed.splitlines()):
            spelling = self._material.tokeniser.normalise(letters.replace(" ", ""))
            found.setdefault(word, {}).setdefault(spelling, float(cost))
        return found

    def _train(self) -> None:
        material, pairs = self._material, dict[tuple[str, str], None]()
        for row in material.romanised("words", "train") + material.romanised("sentences", "train"):
            roman, native = map(material.words, row)
            if len(roman) == len(native):
                pairs |= dict.fromkeys(zip(roman, native, strict=True))
        lines = (f"{a}\t{' '.join(b)}\n" for a, b in pairs if a.isascii() and not b.isascii())
        self.model.parent.mkdir(parents=True, exist_ok=True)
        (lexicon := self.model.with_name("pairs.tsv")).write_text("".join(lines), "utf-8")
        options = (
            f"--lexicon={lexicon}",
            f"--dir_prefix={lexicon.parent}",
            f"--ngram_order={_ORDER}",
        )
        self._run(sys.executable, self._programs / "phonetisaurus-train", *options, "--seq2_del")

    def _run(self, *command: str | Path) -> str:
        done = subprocess.run(command, env=self._environment, check=True, capture_output=True)
        return done.stdout.decode()


def _sample(rows: Sequence[tuple[str, ...]], count: int) -> list[tuple[str, ...]]:
    return random.Random(0).sample(rows, min(count, len(rows)))
