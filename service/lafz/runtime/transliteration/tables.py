"""A transliterator's tables, as indexes. As dicts they would take each worker 12 MB a language."""

from functools import cache

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import TRANSLITERATION_TABLES, Symbols, TransliterationTables
from lafz.runtime.storage.indexes import Indexes


class Tables:
    """The transliterator's tables, as indexes. `TransliterationTables` says what each holds."""

    def __init__(self, bundle: Bundle, indexes: Indexes) -> None:
        @cache
        def read() -> TransliterationTables:
            return TransliterationTables.model_validate_json(bundle.text(TRANSLITERATION_TABLES))

        names = {"symbols", "joins", "letter_names"}
        small = indexes.json("transliteration", lambda: read().model_dump(include=names))
        self.symbols = {
            direction: Symbols(**fields) for direction, fields in small["symbols"].items()
        }
        self.joins = set[str](small["joins"])
        self.letter_names: list[str] = small["letter_names"]
        self.sightings = indexes.table("sightings", lambda: read().sightings)
        self.by_native = indexes.table("sightings-by-native", lambda: _by_native(read()))
        self.chat = indexes.table("chat", lambda: read().chat)
        self.usual = indexes.table("usual", lambda: read().usual)
        self.english = indexes.table("english", lambda: read().english)
        self.names = indexes.table("names", lambda: read().names)
        self.from_sibling = indexes.table("from-sibling", lambda: read().from_sibling)


def _by_native(tables: TransliterationTables) -> dict[str, dict[str, int]]:
    turned: dict[str, dict[str, int]] = {}
    for roman, seen in tables.sightings.items():
        for native, count in seen.items():
            turned.setdefault(native, {})[roman] = count
    return turned
