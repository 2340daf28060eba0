"""The request, and the bundle's component."""

from pydantic import ConfigDict, Field, PositiveInt

from lafz.bundles.manifest import Config
from lafz.jobs.request import AllowOffensive, Request, Text, TopK

NEXT_WORD_RANKER = "next-word-ranker.onnx"


class NextWordConfig(Config):
    key = "next_word"

    features: list[str]  # the reranker's inputs, in order
    history: PositiveInt  # how many of the text's last tokens it sees


class PredictNextRequest(Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "आप कैसे", "prefix": "ह", "top_k": 3}]}
    )

    text: Text = Field("", description="The finished words.")
    prefix: Text = Field("", description="What has been typed of the next word.")
    top_k: TopK = 5
    allow_offensive: AllowOffensive = False

    def sizes(self) -> dict[str, int]:
        return {"text": len(self.text), "prefix": len(self.prefix.strip())}

    def language_sample(self) -> str:
        return f"{self.text} {self.prefix}"
