"""Everything that a recipe learns from, read before any training so that a bad file stops it."""

from dataclasses import dataclass
from pathlib import Path

from lafz.bundles.lexicon import Entry
from lafz_training.data.corpus import Corpus, read_corpus, read_dev
from lafz_training.data.labelled import LabelledTask, read_task
from lafz_training.data.lexicon import build_lexicon
from lafz_training.data.misspeller import Misspeller
from lafz_training.data.offensive import offensive_words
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
    lexicon: list[Entry]
    offensive: list[str]
    tasks: dict[str, LabelledTask]

    def corpus_digest(self) -> str:
        return self.corpus.digest()


def read_materials(recipe: Recipe, data: Path) -> Materials:
    files = recipe.data
    pairs, dev_pairs = read_pairs(data / files.spelling_pairs) if files.spelling_pairs else ([], [])
    corpus = read_corpus(data / path for path in files.corpus)
    vocabulary = build_vocabulary(corpus.counts, recipe.vocabulary)
    script, count = vocabulary.script, corpus.counts.__getitem__
    dev = read_dev(data / files.dev, script, count)
    lexicon = build_lexicon(corpus, script, files, data)
    offensive_lists = [data / path for path in files.offensive_lists]
    return Materials(
        corpus,
        dev,
        vocabulary,
        pairs,
        dev_pairs,
        Misspeller(script, learn_rules(pairs, _SIGHTINGS_TO_IMITATE)),
        lexicon,
        offensive_words((entry.word for entry in lexicon), recipe.language, offensive_lists),
        {name: read_task(task, data, count) for name, task in recipe.tasks.items()},
    )
