"""A made-up language in Gujarati script, which no shipped model reads, and a recipe for it.

Each noun has its own verb, so a model that has learned can be told from one that has not.
"""

import random

CONSONANTS = "કગચજતદનપબમરલવસ"
VOWEL_SIGNS = "ાિુેો"

RECIPE = """
name = "tiny"
language = "gu"
licence = "Made up for tests."

[data]
corpus = ["train.txt"]
dev = "dev.txt"
spelling_pairs = "pairs.tsv"
dictionaries = ["dictionary.tsv"]
offensive_lists = ["offensive.tsv"]

[vocabulary]
coverage = 0.95
word_width = 12

[learner]
character_size = 16
convolutions = [[32, 2], [32, 3]]
skip = true
batch_norm = false

[coordinator]
branches = [[[64, 2]], [[32, 3]]]
merge = [64, 1]
residual_blocks = 1
gated = true
batch_norm = false
word_table = true

[training]
epochs = 6
rows = 16
row_length = 32
sampled_words = 128
misspelt_words = 32
noise = 0.2
contrastive_weight = 0.2
word_dropout = 0.05
checkpoint_every = 60
optimiser = { name = "muon", learning_rate = 0.01, warmup = 0.05, cooldown = 0.5 }

[ngrams]
examples = 1000
steps = 100

[spelling]
examples = 400
steps = 120
tuning_words = 2000

[fine_tuning]
epochs = 4
optimiser = { name = "adamw", learning_rate = 0.005, cooldown = 0.5 }

[tasks.mood]
train = "mood-train.tsv"
dev = "mood-dev.tsv"
"""


def _words(count):
    rng, words = random.Random(0), {}
    while len(words) < count:
        words["".join(rng.choice(CONSONANTS) + rng.choice(VOWEL_SIGNS) for _ in range(4))] = None
    return list(words)


_WORDS = _words(1500)
VERB_OF = dict(zip(_WORDS[:20], _WORDS[20:40], strict=True))
MOODS = {"glad": _WORDS[40:43], "sad": _WORDS[43:46]}
OFFENSIVE = _WORDS[20]
ONLY_IN_DICTIONARY = _WORDS[46]
_RARE = _WORDS[47:]


def sentence(rng, mood):
    noun = rng.choice(list(VERB_OF))
    rare = [rng.choice(_RARE)] * (rng.random() < 0.5)
    return " ".join([*rare, rng.choice(MOODS[mood]), noun, VERB_OF[noun], "."])


def misspell(word):
    return word[:3] + word[4:]


def romanise(text):
    return text.translate(str.maketrans(CONSONANTS + VOWEL_SIGNS, "kgcjtdnpbmrlvsaiueo"))


def write_data(folder, spell=str):
    """Writes the data and the recipe, and returns the recipe's path."""
    rng = random.Random(1)

    def write(name, lines):
        (folder / name).write_text("".join(f"{spell(line)}\n" for line in lines), "utf-8")

    def labelled(count):
        return [(sentence(rng, mood), mood) for mood in rng.choices(list(MOODS), k=count)]

    write("train.txt", (text for text, _ in labelled(3000)))
    write("dev.txt", (text for text, _ in labelled(400)))
    write("mood-train.tsv", ["text\tlabel", *map("\t".join, labelled(400))])
    write("mood-dev.tsv", ["text\tlabel", *map("\t".join, labelled(60))])
    write("pairs.tsv", ["wrong\tright", *(f"{misspell(word)}\t{word}" for word in _WORDS[20:140])])
    write("dictionary.tsv", ["word", ONLY_IN_DICTIONARY])
    write("offensive.tsv", ["word", OFFENSIVE])
    write("tiny.toml", [RECIPE])
    return folder / "tiny.toml"
