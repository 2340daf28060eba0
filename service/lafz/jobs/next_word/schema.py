"""The request, and the bundle's component."""

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt

from lafz.bundles.manifest import Config
from lafz.jobs.request import AllowOffensive, LanguageRequest, Text, TopK, Words, size_of
from lafz.text.scripts import scripts_of

NEXT_WORD_RANKER = "next-word-ranker.npz"
EVERYDAY_NGRAMS = "everyday-ngrams.npz"
SLIPS = "slips.json.xz"

_SAMPLE_CHARACTERS = 600


class NextWordConfig(Config):
    key = "next_word"

    features: list[str]  # the reranker's inputs, in order
    history: PositiveInt  # how many of the text's last tokens it sees
    everyday_order: NonNegativeInt = 0  # of the longest n-grams of everyday text, if it has any
    has_slips: bool = False


class PredictNextRequest(LanguageRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "आप कैसे", "prefix": "ह", "top_k": 3}]}
    )

    text: Text = Field("", description="The finished words.")
    prefix: Text = Field("", description="What has been typed of the next word.")
    top_k: TopK = 5
    allow_offensive: AllowOffensive = False
    known_words: Words = Field([], description="The caller's own words, to offer as completions.")
    fuzzy: bool = Field(False, description="The prefix may hold a typo.")
    english: bool = Field(False, description="Complete a Latin prefix to English words.")
    transliterate: bool = Field(
        False, description="A Latin prefix stands for a word in the script."
    )

    def sizes(self) -> dict[str, int]:
        typed = {"text": len(self.text), "prefix": len(self.prefix.strip())}
        return typed | {"known_words": size_of(self.known_words)}

    def language_sample(self) -> str:
        """The end of the text. Half a word misleads, so the prefix counts only for its script."""
        text = end if scripts_of(end := self.text[-_SAMPLE_CHARACTERS:]) else self.text
        is_foreign = (self.english or self.transliterate) and self.prefix.isascii()
        if is_foreign and (text.strip() or not self.leaves_language_open):
            return text
        return text if scripts_of(self.prefix) <= scripts_of(text) else f"{text} {self.prefix}"

    def caret(self, sample: str) -> int:
        return len(sample)
