"""What /moderate and /classify share: a post goes to the model of each script that it has."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from lafz.common.slices import Steps, gather
from lafz.jobs.assignment import Assigned, Assignment, LanguageSpan, Part, language_spans
from lafz.jobs.request import Request
from lafz.text.passages import Certainty
from lafz.text.rows import runs_of_like_length
from lafz.text.scripts import scripts_of

_CHARACTERS_TOGETHER, _SPREAD = 16_384, 8
_CHUNK = re.compile(r"\S+")
_ADDRESS = re.compile(r"@\w+|https?://\S*|www\.\S*", re.IGNORECASE)
_PASSAGES_PER_SLICE = 16


def groups_of_posts(requests: Sequence[Request]) -> Iterator[list[int]]:
    """Yield the indices of the requests to answer together, the shortest texts first."""
    return runs_of_like_length([len(one.text) for one in requests], _CHARACTERS_TOGETHER, _SPREAD)


def divide_post(
    request: Request, assignment: Assignment
) -> Steps[tuple[list[Part], list[LanguageSpan]]]:
    """Return a part for each model, the main one first, and the passages that none reads.

    A model reads its own passages. It also reads the words of its script within the others, so
    that no abuse hides in a loan or a #tag.
    """
    main, text = assignment.model, request.text
    scripts = scripts_of(text)
    is_all_its_own = scripts <= {main.script} and all(p.model is main for p in assignment.passages)
    if request.model or is_all_its_own:
        return [Part(main.name, request)], []
    passages = [_read_if_in_doubt(one, assignment) for one in assignment.passages]
    skipped = language_spans([None if model else passage for passage, model, _ in passages])
    of_scripts = filter(None, map(assignment.model_of_script, sorted(scripts)))
    models = {m.name: m for m in (main, *(one.model for one in passages if one.model), *of_scripts)}
    if len(models) == 1 and not skipped:
        return [Part(main.name, request)], []

    def share_of(name: str, script: str) -> Iterator[str]:
        done = 0
        for passage, model, _ in passages:
            piece, done = text[done : passage.end], passage.end
            if model and model.name == name:
                yield piece
            else:
                yield _words_in(script, piece) if script != passage.script else "\n" * len(piece)
        yield text[done:] if name == main.name else _words_in(script, text[done:])

    parts = []
    for name, model in models.items():
        share = "".join((yield from gather(share_of(name, model.script), _PASSAGES_PER_SLICE)))
        if share.strip():
            parts.append(Part(name, request.model_copy(update={"text": share})))
    return parts or [Part(main.name, request.model_copy(update={"text": ""}))], skipped


def _read_if_in_doubt(assigned: Assigned, assignment: Assignment) -> Assigned:
    """To miss abuse is worse than to read a passage that may be in another language."""
    if assigned.model or assigned.passage.certainty == Certainty.SURE:
        return assigned
    return assigned._replace(model=assignment.model_of_script(assigned.passage.script))


def _words_in(script: str, text: str) -> str:
    """Line breaks take the place of all other words, so that no position moves."""
    if script not in scripts_of(text):
        return "\n" * len(text)
    return _CHUNK.sub(partial(_if_in, script), text)


def _if_in(script: str, chunk: re.Match[str]) -> str:
    return chunk[0] if script in scripts_of(_ADDRESS.sub("", chunk[0])) else "\n" * len(chunk[0])
