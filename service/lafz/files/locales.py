"""The languages that a file's path names, as in `locale/ne/django.po` or `app_mr.arb`."""

import re
from pathlib import Path

from lafz.files.folders import repository_of
from lafz.formats import ARTICLES, format_of
from lafz.formats.prose import Tags
from lafz.languages import has_name

# A language, and perhaps a script, a region and gettext's modifier.
_TAG = r"[a-z]{2,3}(?:[-_][A-Za-z]{4})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?(?:@[a-z]+)?"
_STRICT_TAG = r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?(?:@[a-z]+)?"
_FOLDER = re.compile(rf"({_TAG})(?:\.lproj)?")
_ANDROID = re.compile(r"values-(?:b\+)?([a-z]{2,3}(?:\+[A-Za-z]{2,4}|-r[A-Z]{2})?)(?![a-z])")
# In the name of an article, a hyphen parts ordinary words, as in save-as.md.
_ARTICLE = re.compile(rf"(?:^|[._])({_STRICT_TAG})$")
_RESOURCE = re.compile(rf"(?:^|[._-])({_STRICT_TAG})$")
_FOLDERS_OF_LOCALES = {"i18n", "l10n", "lang", "langs", "locale", "locales", "po", "translations"}


def path_tags(path: Path, here: Path | None = None) -> Tags:
    """The nearest to the file first. A folder above the project counts only among locales."""
    path, here = path.resolve(), here or Path.cwd()
    top = repository_of(path.parent) or (here if path.is_relative_to(here) else path.parent.parent)
    is_article = format_of(path) in (None, *ARTICLES)
    names = [(path, (_ARTICLE if is_article else _RESOURCE).search(path.stem))]
    names += [(folder, _FOLDER.fullmatch(_as_a_tag(folder.name))) for folder in path.parents]
    return tuple(
        found[1]
        for named_path, found in names
        if found
        and (
            named_path.parent.name.lower() in _FOLDERS_OF_LOCALES
            or (named_path.parent.is_relative_to(top) and _is_plainly_a_language(found[1]))
        )
    )


def _as_a_tag(folder: str) -> str:
    """Android writes values-bn-rIN, and values-b+hi+Latn."""
    found = _ANDROID.match(folder)
    return re.sub(r"\+|-r", "-", found[1]) if found else folder


def _is_plainly_a_language(tag: str) -> bool:
    """Nearly any three letters are some language's code, `src` and `new` among them."""
    language = re.split("[-_@]", tag)[0]
    return len(language) == 2 or has_name(language)
