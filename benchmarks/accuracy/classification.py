"""Classification, of clean and of misspelt texts: the service, its branches, and TF-IDF."""

import random
from collections.abc import Callable

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline, make_union

from benchmarks.accuracy.figures import Figures, f1, miscalibration
from benchmarks.accuracy.material import WORD, Material
from lafz.common.arrays import softmax
from lafz.engine.engine import Engine
from lafz.jobs.classification.job import CLASSIFY
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.runtime.classification.classifier import Classifier
from lafz.text.rows import keys_to_read
from lafz.text.scripts import is_word_in
from lafz.text.tokens import keys_of

Classify = Callable[[list[str]], list[dict[str, float]]]  # each text's probabilities, by label

CLEAN, MISSPELT, CALIBRATION = "Macro-F1", "Macro-F1, a fifth misspelt", "Calibration error"

_SHARE_MISSPELT = 0.2


def score(classify: Classify, material: Material, task: str, *, in_full: bool = True) -> Figures:
    rows, rng = material.labelled(task, material.split), random.Random(0)
    texts, truths = [text for text, _ in rows], [label for _, label in rows]

    def misspell(word: str) -> str:
        if rng.random() < _SHARE_MISSPELT and is_word_in(
            key := material.tokeniser.normalise(word), material.script
        ):
            return material.misspeller.misspell(key, rng)
        return word

    def answers(chosen_texts: list[str]) -> list[tuple[str, str, float]]:
        best = [
            max(probabilities.items(), key=lambda pair: pair[1])
            for probabilities in classify(chosen_texts)
        ]
        return [(truth, *answer) for truth, answer in zip(truths, best, strict=True)]

    clean = answers(texts)
    figures = {CLEAN: f1([row[:2] for row in clean])}
    if in_full:
        noisy = answers([WORD.sub(lambda word: misspell(word[0]), text) for text in texts])
        figures[MISSPELT] = f1([row[:2] for row in noisy])
        figures[CALIBRATION] = miscalibration([(p, truth == label) for truth, label, p in clean])
    return figures


def lafz(engine: Engine, language: str, task: str, model: str | None = None) -> Classify:
    return lambda texts: [
        engine.ask(
            CLASSIFY, ClassifyRequest(text=text, language=language, task=task, model=model)
        ).scores
        for text in texts
    ]


def branch(engine: Engine, language: str, task: str, *, sparse: bool) -> Classify:
    """Classify each whole text with one branch of the default model: sparse, or the network."""
    model = engine.model_for(ClassifyRequest(text="", language=language, task=task)).components
    classifier, labels = Classifier(model, task), model.manifest.tasks[task].labels

    def probabilities(text: str) -> dict[str, float]:
        keys, _ = keys_to_read(model.tokeniser(text, model.text_encoder.count))
        linear = classifier.sparse if sparse else None
        logits = linear.logits([keys])[0] if linear else classifier.network_logits([keys])[0][0]
        return dict(zip(labels, softmax(logits[: len(labels)]).tolist(), strict=True))

    return lambda texts: list(map(probabilities, texts))


def tf_idf(material: Material, task: str) -> Classify:
    """Words and runs of 2 to 5 characters, with C chosen on the dev file."""
    train, dev = (list(zip(*material.labelled(task, s), strict=True)) for s in ("train", "dev"))
    words = TfidfVectorizer(
        tokenizer=lambda text: keys_of(material.tokeniser(text)),
        token_pattern=None,
        ngram_range=(1, 2),
        sublinear_tf=True,
    )
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True)
    features = make_union(words, letters)
    table, dev_table = features.fit_transform(train[0]), features.transform(dev[0])
    fits = [
        LogisticRegression(C=c, class_weight="balanced", max_iter=500).fit(table, train[1])
        for c in (1, 4, 16)
    ]
    best = max(fits, key=lambda fit: f1_score(dev[1], fit.predict(dev_table), average="macro"))
    peer = make_pipeline(features, best)
    return lambda texts: [
        dict(zip(best.classes_.tolist(), row, strict=True)) for row in peer.predict_proba(texts)
    ]
