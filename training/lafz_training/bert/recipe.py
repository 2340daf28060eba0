"""The recipe of a BERT or a RoBERTa."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from lafz_training.sections import CommonRecipe, OptimiserRecipe, Section, TextRecipe


class BertDataRecipe(TextRecipe):
    task_text: bool = False  # the tasks' training texts join the corpus, without their labels


class EncoderRecipe(Section):
    checkpoint: str  # a Hugging Face name, or a folder
    pretrained: bool = True  # false takes the checkpoint's shape, with random weights
    layers: PositiveInt | None = None  # more than the checkpoint has repeats its stack
    vocabulary: Literal["augmented", "kept"] = "augmented"
    # A new piece keeps the row that it lands on, or starts from the mean of its old pieces' rows.
    new_pieces: Literal["inherit", "mean"] = "mean"


class MaskedTrainingRecipe(Section):
    steps: PositiveInt
    rows: PositiveInt  # a batch is this many rows ...
    row_length: int = Field(ge=8)  # ... of this many pieces, which is also the service's window
    optimiser: OptimiserRecipe
    masked: float = Field(0.15, gt=0, lt=1)  # share of the pieces
    whole_words: bool = False  # a word's pieces are masked together
    paired: float = Field(1.0, ge=0, le=1)  # share of the passages that can be, for NSP
    # The weight of the next-sentence loss, where the masked-word loss has 1.
    pair_weight: float = Field(1.0, ge=0)
    sampled_pieces: NonNegativeInt = 0  # negatives of a sampled softmax; 0 is the full softmax
    dropout: float = Field(0.1, ge=0, lt=1)
    bfloat16: bool = False  # faster only on processors that have it
    compiled: bool = True  # by XLA: faster steps, after a slower start
    checkpoint_every: PositiveInt = 500  # steps


class BertRecipe(CommonRecipe):
    precedence: int = 1  # after the CoCNNs, which are faster
    data: BertDataRecipe
    encoder: EncoderRecipe
    training: MaskedTrainingRecipe
