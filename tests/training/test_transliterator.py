import random
import shutil
from collections import Counter

import pytest

from lafz import Lafz
from lafz_training.dataset import read_dataset
from lafz_training.fitting.stages import refit
from lafz_training.recipe import Part
from lafz_training.recipe_files import RecipeError, load_recipe
from lafz_training.transliteration.letter_alignment import align_letters
from lafz_training.transliteration.word_alignment import WordAligner
from tests.samples import SHIPPED_NAMES
from tests.tiny_language import CONSONANTS, MOODS, VOWEL_SIGNS, romanise, sentence

CHANGE = """
[transliteration]
words = "{folder}/words.tsv"
dev_words = "{folder}/dev-words.tsv"
sentences = "{folder}/sentences.tsv"
dev_sentences = "{folder}/sentences.tsv"
steps = 20
to_native = {small}
to_roman = {small}

[tasks.mood]
epochs = 1
more = [{{ train = "{folder}/roman-moods.tsv", times = 0.5, transliterate = ["gu"] }}]
more_dev = ["mood-dev.tsv"]
"""
SMALL = "{ width = 16, blocks = 1, step_width = 32, epochs = 20, letters_a_batch = 256 }"


def new_word(rng):
    return "".join(
        rng.choice(CONSONANTS) + rng.choice(VOWEL_SIGNS) for _ in range(rng.randint(1, 4))
    )


def test_letters_are_aligned_with_their_chunks():
    rng, chunks = random.Random(0), {"a": "x", "b": "yy", "c": "", "d": "z"}
    words = ["".join(rng.choices("abcd", k=rng.randint(3, 7))) for _ in range(400)]
    pairs = [(word, "".join(map(chunks.get, word))) for word in words]
    *aligned, wrong = align_letters([*pairs, ("ab", "q" * 9)], 10)
    assert wrong is None
    found = [(pair, row) for pair, row in zip(pairs, aligned, strict=True) if row]
    assert len(found) > 390
    assert all("".join(row) == target for (_, target), row in found)
    written = Counter(one for (word, _), row in found for one in zip(word, row, strict=True))
    assert dict(one for one, _ in written.most_common(4)) == chunks


def test_words_are_paired_across_a_space_and_a_gap():
    align = WordAligner([(letter, [letter.lower()]) for letter in "KMLNTRSAEI"])
    pairs = align(["kal", "xyzzy", "milne", "tere", "se"], ["KAL", "MIL", "NE", "TERESE"])
    assert pairs == [("kal", "KAL"), ("milne", "MIL NE"), ("tere se", "TERESE")]


def test_a_bundle_learns_to_transliterate_and_to_use_roman_texts(tiny, tmp_path):
    rng = random.Random(0)
    words, lines = (
        [new_word(rng) for _ in range(500)],
        [(sentence(rng, m), m) for m in [*MOODS] * 20],
    )
    for name, header, rows in (
        ("words", "roman\tnative\tcount", [f"{romanise(w)}\t{w}\t1" for w in words[:400]]),
        ("dev-words", "roman\tnative\tcount", [f"{romanise(w)}\t{w}\t1" for w in words[400:]]),
        ("sentences", "roman\tnative", [f"{romanise(line)}\t{line}" for line, _ in lines]),
        ("roman-moods", "text\tlabel", [f"{romanise(line)}\t{mood}" for line, mood in lines]),
    ):
        (tmp_path / f"{name}.tsv").write_text("\n".join([header, *rows]), "utf-8")
    (change := tmp_path / "change.toml").write_text(CHANGE.format(folder=tmp_path, small=SMALL))
    recipe, folder = load_recipe(tiny.recipe, str(change)), tmp_path / "tiny"
    shutil.copytree(tiny.bundle, folder)
    dataset = read_dataset(recipe, tiny.folder)
    with pytest.raises(RecipeError, match="another tasks"):
        refit(recipe, dataset, folder, tmp_path, [Part.TRANSLITERATOR])

    manifest = refit(recipe, dataset, folder, tmp_path, [Part.TRANSLITERATOR, Part.CLASSIFIERS])
    assert min(manifest.scores["dev_to_native"], manifest.scores["dev_to_roman"]) > 90
    assert manifest.tasks["mood"].scores["dev_macro_f1_on_mood-dev"] > 90
    lafz, line = Lafz(folder, exclude=SHIPPED_NAMES), sentence(rng, "sad")
    assert lafz.transliterate(romanise(line), "gu").transliterated == line
    assert lafz.transliterate(line, "gu-Latn").transliterated == romanise(line)
    assert lafz.classify(romanise(line), language="gu-Latn", task="mood").label == "sad"
