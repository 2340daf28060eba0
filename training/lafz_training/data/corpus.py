"""A corpus as one stream of token ids."""

import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lafz.text.normal_form import ZWJ
from lafz.text.scripts import is_word_in
from lafz.text.tokeniser import Tokeniser
from lafz.text.tokens import LINE_START, Kind, WordCount
from lafz_training.data.files import DataError, read_lines

# Scrapers strip joiners, so a spelling that has one wins without being the commonest.
_JOINED_SHARE = 0.2


@dataclass(frozen=True)
class Corpus:
    keys: list[str]  # every distinct token
    stream: NDArray[np.int32]  # indexes into `keys`; each line begins with LINE_START
    counts: Counter[str]
    display_forms: dict[str, str]  # only where they differ from the key
    # For each line, whether it carries on the document of the line before.
    continues: list[bool] = field(default_factory=list)

    def digest(self) -> str:
        digest = hashlib.sha256("\n".join(self.keys).encode())
        digest.update(self.stream.tobytes())
        return digest.hexdigest()


def text_files(paths: Iterable[Path]) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        inside = sorted(f for f in path.rglob("*") if f.name.lower().endswith((".txt", ".txt.xz")))
        if path.is_dir() and not inside:
            raise DataError(f"{path} holds no .txt or .txt.xz file.")
        files += inside or [path]
    return files


def corpus_lines(paths: Iterable[Path]) -> Iterator[str]:
    """Yield the lines of all files, with an empty line after each file to end its last document."""
    for path in text_files(paths):
        yield from read_lines(path)
        yield ""


def read_corpus(
    paths: Iterable[Path], tokeniser: Tokeniser, count: WordCount | None = None
) -> Corpus:
    return build_corpus(corpus_lines(paths), tokeniser, count)


def read_dev(path: Path, tokeniser: Tokeniser, script: str, count: WordCount) -> Corpus:
    dev = read_corpus([path], tokeniser, count)
    if not any(is_word_in(key, script) for key in dev.keys):
        raise DataError(f"{path} has no word in the corpus's script, {script}.")
    return dev


def build_corpus(
    lines: Iterable[str], tokeniser: Tokeniser, count: WordCount | None = None
) -> Corpus:
    """Tokenise lines into a corpus.

    `count` resolves stretched letters and visargas; by default the corpus's own counts do.
    """
    # No token spans a space, so each distinct chunk between spaces is tokenised only once.
    chunk_ids: dict[str, int] = {"\n": 0}
    chunks = array("i")
    continues, in_document = [], False
    for line in lines:
        if parts := line.split():
            continues.append(in_document)
            chunks.append(0)
            chunks.extend([chunk_ids.setdefault(part, len(chunk_ids)) for part in parts])
        in_document = bool(parts)
    chunk_counts = dict(zip(chunk_ids, np.bincount(chunks, minlength=1).tolist(), strict=True))
    plain_counts, display_forms = _survey(chunk_counts, tokeniser)

    key_ids = {LINE_START: 0}
    count = count or plain_counts.__getitem__
    encoded = [
        [key_ids.setdefault(token.key, len(key_ids)) for token in tokeniser(chunk, count)]
        for chunk in chunk_ids
    ]
    stream = np.fromiter((key for chunk in chunks for key in encoded[chunk]), np.int32)
    counts = Counter(dict(zip(key_ids, np.bincount(stream, minlength=1).tolist(), strict=True)))
    return Corpus(list(key_ids), stream, counts, display_forms, continues)


def joined(parts: Iterable[tuple[Corpus, int]]) -> Corpus:
    """Join corpora into one, repeating each as often as its number says."""
    ids: dict[str, int] = {}
    streams = []
    for corpus, times in parts:
        new_ids = np.array([ids.setdefault(key, len(ids)) for key in corpus.keys], np.int32)
        streams += [new_ids[corpus.stream]] * times
    stream = np.concatenate(streams)
    return Corpus(
        list(ids), stream, Counter(dict(zip(ids, np.bincount(stream).tolist(), strict=True))), {}
    )


def _survey(
    chunk_counts: dict[str, int], tokeniser: Tokeniser
) -> tuple[Counter[str], dict[str, str]]:
    """Count the words as they were typed, and find those that are written with a joiner."""
    counts: Counter[str] = Counter()
    joined: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for chunk, times in chunk_counts.items():
        for token in tokeniser(chunk):
            counts[token.key] += times
            if token.kind is Kind.WORD and ZWJ in (
                form := tokeniser.display_form(chunk[token.start : token.end])
            ):
                joined[token.key][form] += times
    return counts, {
        key: forms.most_common(1)[0][0]
        for key, forms in joined.items()
        if forms.total() >= _JOINED_SHARE * counts[key]
    }
