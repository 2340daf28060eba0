"""Everything that a recipe's runs learn from, read once."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from lafz_training.data.corpus import Corpus, read_corpus
from lafz_training.data.misspeller import Misspeller
from lafz_training.data.spelling_pairs import Pair, learn_rules, read_pairs
from lafz_training.data.vocabulary import Vocabulary, build_vocabulary
from lafz_training.recipe import Recipe

_SIGHTINGS_TO_IMITATE = 2


@dataclass(frozen=True)
class Materials:
    corpus: Corpus
    dev: Corpus
    vocabulary: Vocabulary
    pairs: list[Pair]
    dev_pairs: list[Pair]
    misspeller: Misspeller

    def corpus_digest(self) -> str:
        digest = hashlib.sha256("\n".join(self.corpus.keys).encode())
        digest.update(self.corpus.stream.tobytes())
        return digest.hexdigest()


def read_materials(recipe: Recipe, data: Path) -> Materials:
    pairs_file = recipe.data.spelling_pairs
    pairs, dev_pairs = read_pairs(data / pairs_file) if pairs_file else ([], [])
    corpus = read_corpus(data / path for path in recipe.data.corpus)
    dev = read_corpus([data / recipe.data.dev], corpus.counts.__getitem__)
    vocabulary = build_vocabulary(corpus.counts, recipe.vocabulary)
    misspeller = Misspeller(vocabulary.script, learn_rules(pairs, _SIGHTINGS_TO_IMITATE))
    return Materials(corpus, dev, vocabulary, pairs, dev_pairs, misspeller)
