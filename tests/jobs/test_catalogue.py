import dataclasses

import pytest

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.jobs.catalogue import Catalogue
from lafz.jobs.served import ServedModel


def model(name, f1, dev):
    bundle = read_bundle(SHIPPED / "ur-Latn-cocnn")
    task = bundle.manifest.tasks["hate"].model_copy(update={"scores": {"dev_macro_f1": f1}})
    changes = {"name": name, "tasks": {"hate": task}, "recipe": {"tasks": {"hate": {"dev": dev}}}}
    manifest = bundle.manifest.model_copy(update=changes)
    return ServedModel(dataclasses.replace(bundle, manifest=manifest), ["hate"])


@pytest.mark.parametrize(
    ("f1", "dev", "chosen"),
    [(91, "same.tsv", "second"), (90, "same.tsv", "first"), (99, "other.tsv", "first")],
)
def test_a_later_classifier_wins_only_by_a_higher_score_on_the_same_data(f1, dev, chosen):
    catalogue = Catalogue([model("first", 90, "same.tsv"), model("second", f1, dev)])
    assert catalogue.choose("classify", "ur-Latn", None, None, "hate").name == chosen
