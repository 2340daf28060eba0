"""Give each classifier a sparse branch, and weigh it against the network on dev texts."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from lafz.bundles.manifest import Blend
from lafz.bundles.sparse import SparseBranch
from lafz_training.data.labelled import LabelledTask
from lafz_training.export.draft import Draft
from lafz_training.fitting.excerpt_blending import Scored, calibrate, scores_of
from lafz_training.fitting.sparse_branch import train_excerpt_branch, train_sparse_branch
from lafz_training.measures import calibration_error, macro_f1
from lafz_training.sections import CommonRecipe
from lafz_training.toolkit import Classifier, Components

Values = NDArray[np.float64]

_Fitted = tuple[Values, Values, dict[str, float]]  # the weights, the biases and the dev scores

_EVEN_WEIGHTS = np.array([0.5, 0.5])


def add_blends(draft: Draft, recipe: CommonRecipe, tasks: Mapping[str, LabelledTask]) -> None:
    components = Components(draft.seal())
    for name, task in tasks.items():
        branch = (
            train_excerpt_branch(task)
            if task.categories
            else train_sparse_branch(task.sparse_train or task.train)
        )
        fit = _fit_on_excerpts if task.categories else _fit_on_texts
        weights, bias, scores = fit(task, Classifier(components, name), branch)
        branch.write(draft.folder / (file := f"classifier-{name}.npz"))
        draft.add_task(
            name,
            task,
            recipe.tasks[name],
            {measure: 100 * float(share) for measure, share in scores.items()},
            Blend(file=file, network=weights[0], sparse=weights[1], bias=bias.tolist()),
        )


def _fit_on_excerpts(task: LabelledTask, classifier: Classifier, branch: SparseBranch) -> _Fitted:
    devs = {"": task.dev, **task.more_dev}
    scored = {source: Scored.of(dev, task, classifier, branch) for source, dev in devs.items()}
    weights, bias = calibrate(scored, task)
    return weights, bias, scores_of(scored, weights, bias[1 - task.harmless_index])


def _fit_on_texts(task: LabelledTask, classifier: Classifier, branch: SparseBranch) -> _Fitted:
    devs = {"": task.dev, **task.more_dev}
    logits = {
        source: np.stack(
            [[classifier.network_logits([r])[0][0] for r in dev.rows], branch.logits(dev.rows)], 1
        )
        for source, dev in devs.items()
    }
    weights, bias = _weigh(list(logits.values()), [dev.labels for dev in devs.values()])
    blended = {source: weights @ branch_logits + bias for source, branch_logits in logits.items()}
    scores = _scores(blended[""], logits[""], task.dev.labels) | {
        f"dev_macro_f1_on_{source}": macro_f1(dev.labels, blended[source].argmax(1))
        for source, dev in task.more_dev.items()
    }
    return weights, bias, scores


def _weigh(logits: Sequence[Values], truths: Sequence[NDArray[np.int32]]) -> tuple[Values, Values]:
    """Fit the branches' weights. Sources label differently, so with several, fit biases too."""
    weights = blend_weights(np.concatenate(logits), np.concatenate(truths))
    blended, labels = weights @ np.concatenate(logits), np.concatenate(truths)
    # Macro-F1 counts each label of a source alike, and a source may lack a label.
    shares = np.concatenate([len(own) / len(set(own)) / np.bincount(own)[own] for own in truths])
    shares *= blended.shape[1] / len(labels)

    def loss(bias: Values) -> float:
        log_probabilities = special.log_softmax(blended + bias, axis=1)[
            np.arange(len(labels)), labels
        ]
        return float(1e-3 * bias @ bias - shares @ log_probabilities)

    even = np.zeros(blended.shape[1])
    return weights, np.round(optimize.minimize(loss, even).x, 4) if len(logits) > 1 else even


def _scores(blended: Values, branches: Values, truths: NDArray[np.int32]) -> dict[str, float]:
    probabilities, answers = special.softmax(blended, axis=1), blended.argmax(1)
    return {
        "dev_accuracy": float(np.mean(answers == truths)),
        "dev_macro_f1": macro_f1(truths, answers),
        "dev_macro_f1_of_network": macro_f1(truths, branches[:, 0].argmax(1)),
        "dev_macro_f1_of_sparse_branch": macro_f1(truths, branches[:, 1].argmax(1)),
        "dev_calibration_error": calibration_error(probabilities.max(1), answers == truths),
    }


def blend_weights(logits: NDArray[np.float64], truths: NDArray[np.int32]) -> NDArray[np.float64]:
    """`logits` holds, for each text, each branch's. The likeliest weights are also calibrated."""

    def loss(weights: NDArray[np.float64]) -> float:
        log_probabilities = special.log_softmax(weights @ logits, axis=1)
        # The pull towards even weights keeps them finite on a dev set that has no mistake.
        pull = np.square(weights - _EVEN_WEIGHTS).sum()
        return float(pull - log_probabilities[np.arange(len(truths)), truths].sum())

    found = optimize.minimize(loss, _EVEN_WEIGHTS, bounds=[(0, None)] * 2)
    return np.asarray(found.x).round(4)
