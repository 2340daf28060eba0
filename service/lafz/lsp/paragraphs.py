"""Check a document that is being edited. Only the paragraphs that changed are checked again."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from lafz.common.arrays import indices_by
from lafz.common.slices import finish
from lafz.engine.engine import Engine, merged
from lafz.errors import RequestError
from lafz.formats import Format, read_prose
from lafz.formats.ignoring import Ignored
from lafz.formats.prose import Location, Prose, Tags
from lafz.jobs.spelling.documents import plan_check
from lafz.jobs.spelling.findings import Finding
from lafz.jobs.spelling.schema import SpellcheckRequest
from lafz.text.passages import Certainty

_SHORT = 40  # characters; so little text takes the language of the rest of its document
_NOTHING_TO_CHECK = "language_needed", "unsupported_language", "wrong_script"

_Key = tuple[str, Tags]  # a paragraph's prose, and the languages that the document declares for it
Located = tuple[Finding, Location]


class Placed(NamedTuple):
    """A paragraph's findings. While they only move together, `found` stays the same object."""

    origin: int  # in the source; their locations count from here
    found: Sequence[Located]


@dataclass
class _Checked:
    findings: list[Finding] = field(default_factory=list)  # positions are within the paragraph
    language: str | None = None  # if it is sure
    last_found: Sequence[Located] = ()

    @cached_property
    def without_markup(self) -> Sequence[Located]:
        return [(one, Location(one.start, one.end, str)) for one in self.findings]


class Paragraphs:
    def __init__(
        self, engine: Engine, options: SpellcheckRequest, kind: Format, path_tags: Tags
    ) -> None:
        self._engine, self._options, self._kind, self._path_tags = engine, options, kind, path_tags
        self._checked: dict[_Key, _Checked] = {}

    def check(self, source: str) -> list[Placed]:
        prose = finish(read_prose(source, self._kind))
        paragraphs = list(_paragraphs(prose))
        old = self._checked
        checked = {key: old[key] for _, key in paragraphs if key in old}
        new = list(dict.fromkeys(key for _, key in paragraphs if key not in old))
        for tags, indices in indices_by(tags for _, tags in new).items():
            texts = [new[index][0] for index in indices]
            usual = _usual_language(checked) if sum(map(len, texts)) < _SHORT else ()
            results = self._check_together(texts, tags + self._path_tags + usual)
            checked.update(zip((new[index] for index in indices), results, strict=True))
        self._checked = checked
        ignored = Ignored(prose, has_comments=self._kind != "text")
        return [
            placed
            for start, key in paragraphs
            if checked[key].findings
            and (placed := _placed(prose, start, len(key[0]), checked[key], ignored)).found
        ]

    def _check_together(self, texts: Sequence[str], tags: Tags) -> list[_Checked]:
        starts, results = (
            [0, *accumulate(len(text) + 1 for text in texts)],
            [_Checked() for _ in texts],
        )
        request = self._options.model_copy(update={"text": "\n".join(texts)})
        try:
            assignment = finish(self._engine.assign(request, tags))
            # The prose is plain text by now, but some rules depend on the document's format.
            plan = plan_check(request.model_copy(update={"format": self._kind}), assignment)
        except RequestError as error:
            if error.code not in _NOTHING_TO_CHECK:
                raise
            return results
        if isinstance(answer := merged(plan, self._engine.answer(plan.parts)), Exception):
            raise answer
        for finding in answer.errors:
            index = bisect_right(starts, finding.start) - 1
            results[index].findings.append(finding.moved(-starts[index]))
        for passage, _, _ in assignment.passages:
            first, last = (bisect_right(starts, edge) - 1 for edge in (passage.start, passage.end))
            for result in results[first : last + 1] if passage.certainty == Certainty.SURE else ():
                result.language = passage.language
        return results


def _paragraphs(prose: Prose) -> Iterator[tuple[int, _Key]]:
    declarations, start = prose.declarations(), 0
    for text in prose.text.split("\n"):
        if text.strip():
            _, tags = declarations[bisect_right(declarations, start, key=lambda one: one[0]) - 1]
            yield start, (text, tags)
        start += len(text) + 1


def _placed(prose: Prose, start: int, size: int, checked: _Checked, ignored: Ignored) -> Placed:
    whole = prose.locate(start, start + size)
    if whole and whole.write is str and not ignored:
        return Placed(whole.start, checked.without_markup)
    origin, _ = prose.source_range(start, start + size)
    found = [
        (finding, Location(where.start - origin, where.end - origin, where.write))
        for finding in checked.findings
        if (where := prose.locate(start + finding.start, start + finding.end))
        and where.start not in ignored
    ]
    if found != checked.last_found:
        checked.last_found = found
    return Placed(origin, checked.last_found)


def _usual_language(checked: dict[_Key, _Checked]) -> Tags:
    sizes = Counter[str]()
    for (text, _), result in checked.items():
        if result.language:
            sizes[result.language] += len(text)
    return tuple(language for language, _ in sizes.most_common(1))
