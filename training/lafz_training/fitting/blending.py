"""Give each classifier a sparse branch, and weigh it against the network on dev texts."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression

from lafz.bundles.manifest import Blend
from lafz.bundles.sparse import SparseBranch
from lafz.text.grams import BUCKETS, count_grams, tf_idf
from lafz_training.data.labelled import Examples, LabelledTask
from lafz_training.export.draft import Draft
from lafz_training.measures import calibration_error, macro_f1
from lafz_training.sections import CommonRecipe
from lafz_training.toolkit import Classifier, Components

Values = NDArray[np.float64]

_MIN_TEXTS = 2  # a bucket is kept only if this many texts have it
_RARITY_STEPS = 8
_LOOSENESS = 2.0  # scikit-learn's C
_EVEN_WEIGHTS = np.array([0.5, 0.5])


def add_blends(draft: Draft, recipe: CommonRecipe, tasks: Mapping[str, LabelledTask]) -> None:
    components = Components(draft.seal())
    for name, task in tasks.items():
        branch, file = train_sparse_branch(task.train), f"classifier-{name}.npz"
        branch.write(draft.folder / file)
        classifier, devs = Classifier(components, name), {"": task.dev, **task.more_dev}
        logits = {
            source: np.stack(
                [[classifier.network_logits([r])[0][0] for r in dev.rows], branch.logits(dev.rows)],
                1,
            )
            for source, dev in devs.items()
        }
        weights, bias = _weigh(list(logits.values()), [dev.labels for dev in devs.values()])
        blended = {
            source: weights @ branch_logits + bias for source, branch_logits in logits.items()
        }
        scores = _scores(blended[""], logits[""], task.dev.labels) | {
            f"dev_macro_f1_on_{source}": macro_f1(dev.labels, blended[source].argmax(1))
            for source, dev in task.more_dev.items()
        }
        draft.add_task(
            name,
            task.labels,
            {measure: 100 * float(share) for measure, share in scores.items()},
            recipe.tasks[name].source,
            Blend(file=file, network=weights[0], sparse=weights[1], bias=bias.tolist()),
            recipe.tasks[name].harmless,
        )


def _weigh(logits: Sequence[Values], truths: Sequence[NDArray[np.int32]]) -> tuple[Values, Values]:
    """Fit the branches' weights. Sources label differently, so with several, fit biases too."""
    weights = blend_weights(np.concatenate(logits), np.concatenate(truths))
    blended, labels = weights @ np.concatenate(logits), np.concatenate(truths)
    shares = 1 / np.bincount(labels)[labels]  # macro-F1 counts each label alike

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


def train_sparse_branch(examples: Examples) -> SparseBranch:
    grams, texts = count_grams(examples.rows), len(examples.rows)
    texts_with = np.bincount(grams.buckets, minlength=BUCKETS)
    used = texts_with >= min(_MIN_TEXTS, texts_with.max())
    idf = 1 + np.log((1 + texts) / (1 + texts_with))
    rarities = np.rint(_RARITY_STEPS * idf * used).astype(np.uint8)
    table = sparse.csr_matrix((tf_idf(grams, rarities), grams[:2]), (texts, BUCKETS))[:, used]
    # Macro-F1 counts each label alike, so the loss does too.
    fitted = LogisticRegression(C=_LOOSENESS, class_weight="balanced", max_iter=500)
    fitted.fit(table, examples.labels)

    weights, biases = np.zeros((len(fitted.classes_), BUCKETS)), np.zeros(len(fitted.classes_))
    rows = slice(-len(fitted.coef_), None)  # of two labels, only the second has weights
    weights[rows, used], biases[rows] = fitted.coef_, fitted.intercept_
    scales = np.maximum(np.abs(weights).max(1), 1e-12) / 127
    return SparseBranch(
        rarities, np.rint(weights / scales[:, None]).astype(np.int8), scales, biases
    )


def blend_weights(logits: NDArray[np.float64], truths: NDArray[np.int32]) -> NDArray[np.float64]:
    """`logits` holds, for each text, each branch's. The likeliest weights are also calibrated."""

    def loss(weights: NDArray[np.float64]) -> float:
        log_probabilities = special.log_softmax(weights @ logits, axis=1)
        # The pull towards even weights keeps them finite on a dev set that has no mistake.
        pull = np.square(weights - _EVEN_WEIGHTS).sum()
        return float(pull - log_probabilities[np.arange(len(truths)), truths].sum())

    found = optimize.minimize(loss, _EVEN_WEIGHTS, bounds=[(0, None)] * 2)
    return np.asarray(found.x).round(4)
