"""Turn a recipe of an earlier release into today's, whether a file or a manifest holds it."""

import logging
from typing import Any

logger = logging.getLogger(__name__)


def migrated(recipe: dict[str, Any]) -> dict[str, Any]:
    ngrams = recipe.get("ngrams")
    if not isinstance(ngrams, dict) or "lone_ngrams" not in ngrams:
        return recipe
    if ngrams["lone_ngrams"]:
        logger.warning("lone_ngrams has no effect now. A 1 in least_counts keeps all such n-grams.")
    return recipe | {
        "ngrams": {name: value for name, value in ngrams.items() if name != "lone_ngrams"}
    }
