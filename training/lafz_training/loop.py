"""The training loop: schedule, progress, dev scores, checkpoints and resumption."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import keras
import numpy as np
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from lafz.bundles.manifest import Scores
from lafz.errors import LafzError
from lafz_training.checkpoint import Checkpoint
from lafz_training.sections import OptimiserRecipe

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)


@contextmanager
def precision(bfloat16: bool) -> Iterator[None]:
    """Layers made inside compute in bfloat16 if asked; their weights stay float32."""
    keras.config.set_dtype_policy("mixed_bfloat16" if bfloat16 else "float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy("float32")


def train(
    model: keras.Model,
    batch_at: Callable[[int], Any],
    evaluate: Callable[[], Scores],
    *,
    title: str,
    steps: int,
    optimiser: OptimiserRecipe,
    checkpoint: Checkpoint | None,
    checkpoint_every: int,
    compiled: bool = False,
) -> None:
    """Train up to `steps`, carrying on from `checkpoint` if it exists.

    `compiled` runs the step through XLA, which pays only where all batches have one shape.
    """
    model.compile(optimizer=_build_optimiser(optimiser), jit_compile=compiled)
    model.optimizer.build(model.trainable_variables)
    done = 0
    if checkpoint and checkpoint.path.exists():
        checkpoint.restore(model)
        done = int(model.optimizer.iterations.numpy())
        console.print(f"{checkpoint.path} holds {done} of {steps} steps.")

    losses, started = [], time.monotonic()
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        task = bar.add_task(title, total=steps, completed=done)
        for step in range(done + 1, steps + 1):
            model.optimizer.learning_rate = _learning_rate(optimiser, step, steps)
            losses.append(float(model.train_on_batch(batch_at(step - 1))))
            if not np.isfinite(losses[-1]):
                raise LafzError(f"The loss at step {step} is not finite; lower the learning rate.")
            bar.advance(task)
            if step % checkpoint_every == 0 or step == steps:
                if checkpoint:
                    checkpoint.save(model)
                pace = (time.monotonic() - started) / len(losses)
                figures = {"loss": float(np.mean(losses)), "seconds_a_step": pace, **evaluate()}
                rounded = {name: round(value, 3) for name, value in figures.items()}
                console.print(json.dumps({"training": title, "step": step, "of": steps, **rounded}))
                losses, started = [], time.monotonic()


def _build_optimiser(recipe: OptimiserRecipe) -> keras.optimizers.Optimizer:
    common = {"weight_decay": recipe.weight_decay or None, "global_clipnorm": recipe.clip_norm}
    if recipe.name == "muon":
        optimiser = keras.optimizers.Muon(
            adam_lr_ratio=recipe.adam_rate_ratio, adam_weight_decay=recipe.weight_decay, **common
        )
    else:
        kind = keras.optimizers.SGD if recipe.name == "sgd" else keras.optimizers.Adam
        optimiser = kind(**common)
    optimiser.exclude_from_weight_decay(var_names=["bias", "scale"])
    return optimiser


def _learning_rate(recipe: OptimiserRecipe, step: int, steps: int) -> float:
    rising = step / max(1, recipe.warmup * steps)
    falling = (steps - step + 1) / max(1, recipe.cooldown * steps)
    return recipe.learning_rate * min(1, rising, falling)
