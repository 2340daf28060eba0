import json
import shutil

import pytest

from lafz import Lafz
from tests.samples import SHIPPED_NAMES, THIRD_FORMAT_BUNDLES
from tests.tiny_language import VERB_OF


def classifier(folder, name, f1, dev):
    shutil.copytree(THIRD_FORMAT_BUNDLES / "gu-joy", folder / name)
    manifest = json.loads((folder / name / "manifest.json").read_bytes())
    manifest["name"] = name
    manifest["tasks"]["joy"]["scores"]["dev_macro_f1"] = f1
    manifest["recipe"]["tasks"]["joy"]["dev"] = dev
    (folder / name / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("f1", "dev", "chosen"),
    [(91, "same.tsv", "second"), (90, "same.tsv", "first"), (99, "other.tsv", "first")],
)
def test_a_later_classifier_wins_only_by_a_higher_score_on_the_same_data(tmp_path, f1, dev, chosen):
    classifier(tmp_path, "first", 90, "same.tsv")
    classifier(tmp_path, "second", f1, dev)
    lafz = Lafz(tmp_path, exclude=SHIPPED_NAMES)
    assert [model.name for model in lafz.models()] == ["first", "second"]
    assert lafz.classify(next(iter(VERB_OF)), task="joy").model == chosen


def test_a_users_cocnn_is_listed_after_the_shipped_ones_and_before_every_bert():
    names = [model.name for model in Lafz(THIRD_FORMAT_BUNDLES).models()]
    assert names[3:7] == ["gu-joy", "tiny", "ur-Latn-bert", "tiny-bert"]
