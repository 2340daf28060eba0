"""python -m benchmarks.groups: how often `hate` flags a harmless sentence that names a group."""

import tomllib
from pathlib import Path

from lafz import Lafz
from lafz_training.tables import markdown


def main() -> None:
    languages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    rows, lafz = [[group] for group in languages.pop("groups")], Lafz()
    for language, sentences in languages.items():
        for row, name in zip(rows, sentences["names"].split("|"), strict=True):
            texts = [sentence.format(name) for sentence in sentences["sentences"]]
            answers = lafz.classify(texts, task="hate", language=language)
            row.append(str(sum(answer.label != "normal" for answer in answers)))
    print(markdown(["Group", *languages], rows))


if __name__ == "__main__":
    main()
