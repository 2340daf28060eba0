"""Give each classifier a sparse branch, and weigh it against the network on dev texts."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression

from lafz.bundles.manifest import Blend
from lafz.bundles.sparse import SparseBranch
from lafz.text.grams import BUCKETS, count_grams, tf_idf
from lafz.toolkit import Classifier, Components
from lafz_training.data.labelled import Examples, LabelledTask
from lafz_training.export.draft import Draft
from lafz_training.measures import calibration_error, macro_f1

_LEAST_TEXTS = 2  # that must have a bucket
_RARITY_STEPS = 8
_LOOSENESS = 2.0  # scikit-learn's C
_EVEN_WEIGHTS = np.array([0.5, 0.5])


def add_blends(draft: Draft, tasks: Mapping[str, LabelledTask]) -> None:
    components = Components(draft.seal())
    for name, task in tasks.items():
        _add_blend(draft, Classifier(components, name), name, task)


def _add_blend(draft: Draft, classifier: Classifier, name: str, task: LabelledTask) -> None:
    branch, file = train_sparse_branch(task.train), f"classifier-{name}.npz"
    branch.write(draft.folder / file)
    truths = task.dev.labels
    logits = np.array(
        [[classifier.network_logits([row])[0][0], branch.logits(row)] for row in task.dev.rows]
    )
    weights = blend_weights(logits, truths)
    chances = special.softmax(weights @ logits, axis=1)
    answers = chances.argmax(1)
    scores = {
        "dev_accuracy": np.mean(answers == truths),
        "dev_macro_f1": macro_f1(truths, answers),
        "dev_macro_f1_of_network": macro_f1(truths, logits[:, 0].argmax(1)),
        "dev_macro_f1_of_sparse_branch": macro_f1(truths, logits[:, 1].argmax(1)),
        "dev_calibration_error": calibration_error(chances.max(1), answers == truths),
    }
    draft.add_task(
        name,
        task.labels,
        {measure: 100 * float(share) for measure, share in scores.items()},
        draft.manifest.tasks[name].source,
        Blend(file=file, network=weights[0], sparse=weights[1]),
    )


def train_sparse_branch(examples: Examples) -> SparseBranch:
    grams = [count_grams(row) for row in examples.rows]
    buckets = np.concatenate([found for found, _ in grams])
    texts_with = np.bincount(buckets, minlength=BUCKETS)
    used = texts_with >= min(_LEAST_TEXTS, texts_with.max())
    idf = 1 + np.log((1 + len(grams)) / (1 + texts_with))
    rarities = np.rint(_RARITY_STEPS * idf * used).astype(np.uint8)
    values = np.concatenate([tf_idf(text, rarities) for text in grams])
    ends = np.cumsum([0, *(len(found) for found, _ in grams)])
    table = sparse.csr_matrix((values, buckets, ends), (len(grams), BUCKETS))[:, used]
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
        log_chances = special.log_softmax(weights @ logits, axis=1)
        # The pull towards even weights keeps them finite on a dev set that has no mistake.
        pull = np.square(weights - _EVEN_WEIGHTS).sum()
        return float(pull - log_chances[np.arange(len(truths)), truths].sum())

    found = optimize.minimize(loss, _EVEN_WEIGHTS, bounds=[(0, None)] * 2)
    return np.asarray(found.x).round(4)
