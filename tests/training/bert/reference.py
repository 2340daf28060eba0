"""What transformers' PyTorch models answer.

With PyTorch installed, `python -m tests.training.bert.reference` records their answers for the tiny
checkpoints, so that the tests can compare with them where PyTorch is absent.
"""

import tempfile
from pathlib import Path

import numpy as np

from tests.tiny_checkpoint import write_checkpoint

RECORDED = Path(__file__).with_name("reference.npz")
SPREAD = 0.4  # of the weights: wide, so that attention is far from uniform

_LENGTHS = (9, 4)
PRESENT = np.arange(max(_LENGTHS)) < np.array(_LENGTHS)[:, None]
ROWS = [[5 + 37 * (i + length) for i in range(length)] for length in _LENGTHS]


def segments(architecture):
    return (PRESENT & (np.arange(PRESENT.shape[1]) > 2) & (architecture == "bert")).astype("int32")


def answers(checkpoint, architecture):
    import torch
    from transformers import AutoModelForPreTraining

    model = AutoModelForPreTraining.from_pretrained(checkpoint).eval()
    ids = np.full(PRESENT.shape, model.config.pad_token_id)
    ids[PRESENT] = np.concatenate(ROWS)
    with torch.no_grad():
        outputs = model(
            input_ids=torch.tensor(ids),
            attention_mask=torch.tensor(PRESENT).long(),
            token_type_ids=torch.tensor(segments(architecture)).long(),
        )
    found = {f"{architecture}_pieces": outputs[0].numpy()[PRESENT]}
    return found | ({"bert_pairs": outputs[1].numpy()} if architecture == "bert" else {})


if __name__ == "__main__":
    recorded = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in ("bert", "roberta"):
            recorded |= answers(write_checkpoint(Path(folder) / name, name, SPREAD), name)
    np.savez_compressed(RECORDED, **recorded)
