import numpy as np
from keras import ops

from lafz.bundles.bundle import read_bundle
from lafz.common.slices import finish
from lafz.kernels import packed_rows
from lafz_training.export.restoring import restore_language_model
from lafz_training.fine_tuning import encode_texts
from lafz_training.toolkit import Components
from tests.samples import FIRST_FORMAT_BUNDLE


def test_a_restored_network_gives_its_bundles_probabilities():
    bundle = read_bundle(FIRST_FORMAT_BUNDLE)
    _, vocabulary, model = restore_language_model(bundle)
    keys = [*vocabulary.top_words[:12], "unheard"]
    _, states = model.read(encode_texts(vocabulary, [keys]))
    served = Components(bundle).language_model
    expected = ops.convert_to_numpy(model.log_probabilities(states))[0]
    owners, ids = np.indices(expected.shape).reshape(2, -1)
    rows = [keys[: index + 1] for index in range(len(keys))]
    read = served.read_out(finish(served.states(packed_rows(rows))), owners, ids.astype(np.int32))
    np.testing.assert_allclose(read.asked, expected.ravel(), atol=1e-3)
