"""Everything that a BERT's recipe learns from, read before any training."""

import hashlib
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tokenizers import Tokenizer

from lafz.text.normal_form import newest_version
from lafz.text.pieces import Pieces
from lafz.text.scripts import is_word_in
from lafz.text.tokeniser import tokeniser_for
from lafz_training.bert.augmentation import augmented_tokenizer
from lafz_training.bert.recipe import BertRecipe
from lafz_training.bert.source import EncoderSource, SourceError, read_source
from lafz_training.data.corpus import Corpus, build_corpus, corpus_lines, read_dev
from lafz_training.data.files import DataError, read_columns
from lafz_training.data.labelled import LabelledTask, read_task
from lafz_training.data.offensive import offensive_words
from lafz_training.data.vocabulary import corpus_script


@dataclass(frozen=True)
class BertDataset:
    normal_form: int
    source: EncoderSource
    corpus: Corpus
    dev: Corpus
    script: str
    tokenizer: Tokenizer
    pieces: Pieces
    words: dict[str, int]  # the corpus's words that are one piece, and that piece's id
    offensive: list[str]
    tasks: dict[str, LabelledTask]

    def vocabulary_digest(self) -> str:
        return hashlib.sha256(repr(sorted(self.tokenizer.get_vocab().items())).encode()).hexdigest()


def read_bert_dataset(
    recipe: BertRecipe, data: Path, normal_form: int | None = None
) -> BertDataset:
    """Read a BERT's data, by default in the newest normal form. For a refit, pass the bundle's."""
    normal_form = normal_form or newest_version(recipe.language)
    into_keys = tokeniser_for(recipe.language, normal_form)
    source = read_source(recipe.encoder.checkpoint)
    if recipe.training.row_length > source.positions:
        raise SourceError(f"{source.name} reads {source.positions} pieces; lower row_length.")
    corpus = build_corpus(_lines(recipe, data), into_keys)
    script, count = corpus_script(corpus.counts), corpus.counts.__getitem__
    dev = read_dev(data / recipe.data.dev, into_keys, script, count)
    tasks = {name: read_task(task, data, into_keys, count) for name, task in recipe.tasks.items()}
    tokenizer = source.tokenizer
    if recipe.encoder.vocabulary == "augmented":
        tokenizer = augmented_tokenizer(tokenizer, corpus.counts)
    pieces = Pieces(tokenizer.to_str(), source.controls)
    words = {
        key: ids[0]
        for key, _ in corpus.counts.most_common()
        if len(ids := pieces.split(key)) == 1
        and is_word_in(key, script)
        and pieces.spells(ids[0], key)
    }
    if not words:
        raise DataError(f"With {source.name}'s kind of tokenizer, no {script} word is one piece.")
    lists = [data / path for path in recipe.data.offensive_lists]
    offensive = offensive_words(sorted(words), recipe.language, lists, into_keys)
    return BertDataset(
        normal_form, source, corpus, dev, script, tokenizer, pieces, words, offensive, tasks
    )


def _lines(recipe: BertRecipe, data: Path) -> list[str]:
    lines = list(corpus_lines(data / path for path in recipe.data.corpus))
    known = set(lines)
    for task in recipe.tasks.values() if recipe.data.task_text else []:
        texts = [text for (text,) in read_columns(data / task.train, "text") if text not in known]
        lines += chain.from_iterable((text, "") for text in texts)
    return lines
