"""python tests/bundles/make_exported.py: write the two tiny models of exported/ again.

It needs torch and optimum-onnx. The weights are random, and scores.json has what `transformers`
gives with them.
"""

import json
import tempfile
from pathlib import Path

TEXTS = ["bohat acha mobile hai", "यह फ़ोन बेकार है 😡", "Nice <s> [SEP] one", "খুব ভালো " * 40]
LABELS = {"bert": ["bad", "good"], "xlm-roberta": ["Spam", "abuse", "praise"]}


def write(kind, folder):
    import torch
    import transformers
    from optimum.exporters.onnx import main_export
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

    words = Tokenizer(models.BPE(unk_token="<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    words.train_from_iterator(TEXTS, trainers.BpeTrainer(vocab_size=70, special_tokens=special))
    words.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", None, [("<s>", 0), ("</s>", 2)]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, pad_token="<pad>", model_max_length=32
    )
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=70,
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=34,
        initializer_range=0.4,
        id2label=dict(enumerate(LABELS[kind])),
        problem_type=None if kind == "bert" else "multi_label_classification",
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    with tempfile.TemporaryDirectory() as saved:
        model.save_pretrained(saved)
        tokenizer.save_pretrained(saved)
        main_export(saved, folder, task="text-classification")
    classify = transformers.pipeline("text-classification", model, tokenizer=tokenizer, top_k=None)
    answers = classify(TEXTS, truncation=True)
    return {
        t: {one["label"]: one["score"] for one in a} for t, a in zip(TEXTS, answers, strict=True)
    }


if __name__ == "__main__":
    root = Path(__file__).with_name("exported")
    scores = {kind: write(kind, root / kind) for kind in LABELS}
    (root / "scores.json").write_text(json.dumps(scores, ensure_ascii=False, indent=1) + "\n")
