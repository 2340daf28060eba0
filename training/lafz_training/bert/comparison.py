"""Pretrain several recipes in turn, and set their scores side by side."""

import json
from collections.abc import Mapping
from pathlib import Path

from lafz.bundles.manifest import Scores
from lafz_training.bert.recipe import BertRecipe
from lafz_training.tables import markdown

ARMS = (
    "bert-monolingual",
    "bert-multilingual",
    "bert-bilingual",
    "bert-bilingual-mean",
    "bert-english",
    "roberta-monolingual",
    "roberta-bilingual",
)

_COLUMNS = {
    "dev_mlm_accuracy": ("MLM, %", 1),
    "dev_nsp_accuracy": ("NSP, %", 1),
    "train_loss": ("Train loss", 2),
    "dev_loss": ("Dev loss", 2),
    "train_perplexity": ("Train perplexity", 0),
    "dev_perplexity": ("Dev perplexity", 0),
    "dev_pieces_per_word": ("Pieces a word", 2),
    "dev_word_accuracy": ("Whole words, %", 1),
    "dev_bits_per_character": ("Bits a character", 2),
}


def arm_scores(recipe: BertRecipe, data: Path, work: Path) -> Scores:
    """Scores are kept beside the checkpoint, since taking them costs minutes at BASE size."""
    from lafz_training.bert.dataset import read_bert_dataset

    dataset = read_bert_dataset(recipe, data)
    record = work / "scores.json"
    digests = {"corpus": dataset.corpus.digest(), "dev": dataset.dev.digest()}
    settings = recipe.model_dump(mode="json") | digests
    if record.exists() and (saved := json.loads(record.read_bytes()))["settings"] == settings:
        return dict(saved["scores"])
    from lafz_training.bert.pretraining import pretrain_encoder, pretraining_scores

    scores = pretraining_scores(pretrain_encoder(recipe, dataset, work), recipe, dataset)
    partial = record.with_suffix(".partial")
    partial.write_text(json.dumps({"scores": scores, "settings": settings}, indent=1))
    partial.replace(record)
    return scores


def markdown_table(results: Mapping[str, Scores]) -> str:
    rows = []
    for name, scores in results.items():
        cells = [
            f"{scores[key]:,.{decimals}f}" if key in scores else ""
            for key, (_, decimals) in _COLUMNS.items()
        ]
        rows.append([f"`{name}`", *cells])
    return markdown(["Recipe", *(title for title, _ in _COLUMNS.values())], rows)
