"""Divide a post among the models, and join what they find with the community's word lists."""

import re
from collections.abc import Iterable

from lafz.common.slices import Steps
from lafz.jobs.assignment import Assignment, Plan
from lafz.jobs.moderation.schema import Found, HarmfulSpan, ModerateRequest, Moderation
from lafz.jobs.moderation.word_lists import find_listed
from lafz.jobs.posts import divide_post
from lafz.text.categories import CATEGORIES, SELF_HARM
from lafz.text.tokeniser import Tokeniser, tokeniser_for

_BLOCKED = "profanity"  # the category of a blocked word
_VISIBLE = re.compile(r"\S")


def plan_moderation(request: ModerateRequest, assignment: Assignment) -> Steps[Plan]:
    listed, blocked = request, list[tuple[int, int]]()
    if request.allowed_words or request.blocked_words:
        listed, blocked = yield from _with_lists(request, tokeniser_for(assignment.model.language))
    parts, skipped = yield from divide_post(listed, assignment)

    def merge(answers: list[Found]) -> Moderation:
        if blocked:
            sure = [1.0, *(float(name == _BLOCKED) for name in CATEGORIES)]
            answers = [*answers, Found(sure, [HarmfulSpan(*span, _BLOCKED) for span in blocked])]
        score, *highest = map(max, zip(*(one.probabilities for one in answers), strict=True))
        scores = dict(zip(CATEGORIES, highest, strict=True))
        limits = zip(CATEGORIES, request.thresholds, strict=True)
        reached = [name for name, threshold in limits if scores[name] >= threshold]
        spans = sorted({span for one in answers for span in one.spans})
        if assignment.refusal and not (spans or reached):
            raise assignment.refusal
        abuse = ((span.start, span.end) for span in spans if span.category != SELF_HARM)
        return Moderation(
            language=assignment.language,
            model=parts[0].model,
            flagged=bool(spans or reached),
            score=score,
            scores=dict(scores.items()),
            categories=sorted(reached, key=lambda name: -scores[name]),
            spans=spans,
            masked=_replaced(request.text, abuse, "*"),
            skipped=skipped,
            warnings=assignment.warnings,
        )

    return Plan(parts, merge)


def _with_lists(
    request: ModerateRequest, tokeniser: Tokeniser
) -> Steps[tuple[ModerateRequest, list[tuple[int, int]]]]:
    """Return the request without its allowed words, and the spans of its blocked ones."""
    text = request.text
    blocked = yield from find_listed(text, request.blocked_words, tokeniser)
    if allowed := (yield from find_listed(text, request.allowed_words, tokeniser)):
        # An allowed phrase may hold a blocked word. A word that is on both lists is blocked.
        kept = _replaced(text, set(allowed) - set(blocked), " ")
        blocked = [(start, end) for start, end in blocked if kept[start:end] == text[start:end]]
        text = _replaced(text, allowed, " ")
    update = {"text": text, "allowed_words": [], "blocked_words": []}
    return request.model_copy(update=update), blocked


def _replaced(text: str, spans: Iterable[tuple[int, int]], sign: str) -> str:
    """Put a sign in the place of each visible character of the spans, so that no position moves."""
    pieces, done = list[str](), 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += text[done:start], _VISIBLE.sub(sign, text[start:end])
            done = end
    return "".join([*pieces, text[done:]])
