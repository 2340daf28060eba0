import random

from lafz import Lafz
from lafz_training.detection.pipeline import build_detector
from lafz_training.recipe_files import load_recipe

LETTERS = {"en": "thewrs", "ur-Latn": "kahzum", "bn-Latn": "obcjil"}


def line(rng, language):
    return " ".join("".join(rng.choices(LETTERS[language], k=4)) for _ in range(8))


def test_a_detector_is_made_from_plain_texts_and_replaces_the_shipped_one(tmp_path):
    rng, recipe = random.Random(0), 'name = "language-detector"\n'
    for language in LETTERS:
        for split in ("train", "dev"):
            lines = (line(rng, language) for _ in range(100))
            (tmp_path / f"{language}.{split}.txt").write_text("\n".join(lines))
        recipe += f'[[detect]]\nlanguage = "{language}"\n'
        recipe += f'train = ["{language}.train.txt"]\ndev = ["{language}.dev.txt"]\n'
    (tmp_path / "own.toml").write_text(recipe)
    build_detector(load_recipe(tmp_path / "own.toml"), tmp_path, tmp_path / "bundle")
    lafz = Lafz(tmp_path / "bundle")
    assert [lafz.detect_language(line(rng, language)).language for language in LETTERS] == [
        *LETTERS
    ]
    words = lafz.detect_language(f"{line(rng, 'bn-Latn')} {line(rng, 'en')}").words
    assert (words[0].language, words[-1].language) == ("bn-Latn", "en")


def test_the_languages_of_one_script_are_told_apart_and_others_are_unknown(tmp_path):
    rng, recipe = random.Random(0), 'name = "language-detector"\nidentify = [\n'
    vocabularies = {
        language: ["".join(rng.choices(letters, k=4)) for _ in range(60)]
        for language, letters in {"hi": "कखगघ", "mr": "चछजझ", "ne": "टठडढ", "und": "पफबभ"}.items()
    }

    def sentence(language):
        return " ".join(rng.choices(vocabularies[language], k=8))

    for language in ("hi", "mr", "ne"):
        (tmp_path / f"{language}.txt").write_text("\n".join(sentence(language) for _ in range(80)))
        expected = str(language == "hi").lower()
        recipe += (
            f'{{language = "{language}", train = ["{language}.txt"], is_expected = {expected}}},\n'
        )
    recipe += "]\n"
    for language in LETTERS:
        (tmp_path / f"{language}.txt").write_text("\n".join(line(rng, language) for _ in range(50)))
        recipe += f'[[detect]]\nlanguage = "{language}"\n'
        recipe += f'train = ["{language}.txt"]\ndev = ["{language}.txt"]\n'
    (tmp_path / "own.toml").write_text(recipe)
    build_detector(load_recipe(tmp_path / "own.toml"), tmp_path, tmp_path / "bundle")
    answers = Lafz(tmp_path / "bundle").detect_language(list(map(sentence, vocabularies)))
    assert [answer.language for answer in answers] == [*vocabularies]
