"""Score states against a table of word vectors."""

from typing import Any

from keras import ops

from lafz_training.networks.convolution import Tensor

EXCLUDED = -1e4


def rows(table: Tensor, ids: Tensor) -> Tensor:
    return ops.take(table, ids, axis=0)


def word_logits(states: Tensor, table: Tensor, bias: Tensor) -> Tensor:
    """The product runs in the precision of `states`."""
    vectors = ops.cast(table, states.dtype)
    return ops.cast(ops.matmul(states, ops.transpose(vectors)), "float32") + bias


def word_losses(
    states: Tensor,
    targets: Tensor,
    table: Tensor,
    bias: Tensor,
    batch: dict[str, Any],
    self_normalising: float = 0.0,
) -> Tensor:
    """Return each target's cross-entropy.

    If the batch has negatives, they estimate the normaliser.
    """
    if "sampled" in batch:
        sampled = batch["sampled"]
        corrected_bias = rows(bias, sampled) - batch["sampled_log_probabilities"]
        others = word_logits(states, rows(table, sampled), corrected_bias)
        others = ops.where(ops.equal(targets[:, None], sampled), EXCLUDED, others)
        target_logits = ops.sum(ops.cast(states, "float32") * rows(table, targets), -1) + rows(
            bias, targets
        )
        logits, targets = (
            ops.concatenate([target_logits[:, None], others], -1),
            ops.zeros_like(targets),
        )
    else:
        logits = word_logits(states, table, bias)
        target_logits = ops.take_along_axis(logits, targets[:, None], -1)[:, 0]
    losses = ops.sparse_categorical_crossentropy(targets, logits, from_logits=True)
    # A loss is the log of the normaliser, less the target's logit.
    return (
        losses + self_normalising * ops.square(losses + target_logits)
        if self_normalising
        else losses
    )
