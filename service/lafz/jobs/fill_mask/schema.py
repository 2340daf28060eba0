"""The request, and the bundle's component."""

from pydantic import ConfigDict, Field

from lafz.bundles.manifest import Config
from lafz.errors import RequestError
from lafz.jobs.request import AllowOffensive, LanguageRequest, Text, TopK

MASK = "[MASK]"

MASK_FILLER = "fill-mask.onnx"


class MaskedModelConfig(Config):
    key = "masked_model"


class FillMaskRequest(LanguageRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "main school ja [MASK] hoon"}]}
    )

    text: Text = Field(description=f"With exactly one `{MASK}`, in the place of a word.")
    top_k: TopK = 5
    allow_offensive: AllowOffensive = False

    def check(self) -> None:
        if (masks := self.text.count(MASK)) != 1:
            raise RequestError(
                "one_mask_needed",
                f"The text has {masks or 'no'} masks. Write {MASK}, in capitals, exactly once.",
            )

    def language_sample(self) -> str:
        return self.text.replace(MASK, " ")

    def caret(self, sample: str) -> int:
        return self.text.find(MASK)
