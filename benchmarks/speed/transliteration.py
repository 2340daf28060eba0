"""Words a second, on running text in Roman letters that neither system has seen."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.accuracy import transliteration
from benchmarks.accuracy.material import Material
from benchmarks.speed.serving import Row
from lafz.engine.engine import Engine


def against_phonetisaurus(
    engine: Engine, materials: Sequence[Material], work: Path
) -> Iterator[Row]:
    """The peer's time to start and load its model is taken off, and it reranks nothing."""
    yield ["Language", "System", "Words a second", "Lafz, times as fast"]
    for material in filter(Material.has_transliteration, materials):
        peer = transliteration.Phonetisaurus(material, work)
        text = "\n".join(roman for roman, _ in material.romanised("sentences", "dev"))
        words = list(filter(str.isascii, material.words(text)))
        started = time.perf_counter()
        transliteration.lafz(engine, material.language)([text])
        seconds = {"Lafz": (lafz_seconds := time.perf_counter() - started)}
        loading = _seconds(peer, words[:1], 1)
        for name, sample, count in (
            ("Phonetisaurus, its best", words, 1),
            ("… each different word once", sorted(set(words)), 1),
            ("… each once, its 20 best", sorted(set(words)), 20),
        ):
            seconds[name] = _seconds(peer, sample, count) - loading
        for name, taken in seconds.items():
            yield [
                material.language,
                name,
                f"{len(words) / taken:,.0f}",
                f"{taken / lafz_seconds:.1f}",
            ]


def _seconds(peer: transliteration.Phonetisaurus, words: Sequence[str], count: int) -> float:
    started = time.perf_counter()
    peer.decode(words, count)
    return time.perf_counter() - started
