"""A Hugging Face checkpoint: its shape, its tokenizer and where its weights lie."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer
from transformers.utils.hub import cached_file

from lafz.errors import LafzError
from lafz.text.pieces import Controls


class SourceError(LafzError):
    """A checkpoint cannot be started from; the message names it and the cause."""


@dataclass(frozen=True)
class EncoderSource:
    name: str
    architecture: Literal["bert", "roberta"]
    config: Any
    tokenizer: Tokenizer
    controls: Controls

    @property
    def first_position(self) -> int:
        """RoBERTa counts positions from one past its padding id."""
        return int(self.config.pad_token_id) + 1 if self.architecture == "roberta" else 0

    @property
    def positions(self) -> int:
        return int(self.config.max_position_embeddings) - self.first_position

    def weights(self) -> Path:
        """Fetched only now, since a model trained from scratch needs none."""
        with _reading(self.name):
            return Path(str(cached_file(self.name, "model.safetensors")))


def read_source(name: str) -> EncoderSource:
    with _reading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.model_type not in ("bert", "roberta"):
            raise SourceError(f"{name} is a {config.model_type} model, not a BERT or a RoBERTa.")
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    for setting, built in (("hidden_act", "gelu"), ("position_embedding_type", "absolute")):
        if (found := getattr(config, setting, built)) != built:
            raise SourceError(f"{name} has {setting} {found}; Lafz's encoder has {built}.")
    # With no vocabulary file, transformers makes a tokenizer of the control tokens alone.
    if not len(tokenizer.all_special_ids) < len(tokenizer) <= config.vocab_size:
        raise SourceError(f"{name} has no tokenizer that fits its {config.vocab_size} pieces.")
    controls = Controls(tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.mask_token_id)
    return EncoderSource(name, config.model_type, config, tokenizer.backend_tokenizer, controls)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise SourceError(f"Cannot read the checkpoint {name}: {cause}") from error
