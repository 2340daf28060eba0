"""The declaration of a job. Its routes, its command and its entry in /models follow from it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from lafz.bundles.manifest import Manifest
from lafz.common.slices import Steps
from lafz.jobs.assignment import Assignment, Plan, for_one_model
from lafz.jobs.request import Request
from lafz.runtime.components import Components

Asked = TypeVar("Asked", bound=Request)
Answer = TypeVar("Answer")

# Work on a list of requests. At each pause it yields the newly finished outcomes, by index.
Slices = Iterator[Mapping[int, Answer | Exception] | None]
Answerer = Callable[[Sequence[Asked]], Slices[Answer]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Job(Generic[Asked, Answer]):
    name: str
    summary: str
    request: type[Asked]
    answer: type[Answer]
    is_offered_by: Callable[[Manifest], bool]
    # It divides a request among the models of its passages, and merges what they answer.
    plan: Callable[[Asked, Assignment], Plan | Steps[Plan]] = for_one_model
    # What it returns answers the parts of plans. It imports the job's code, so that a command
    # does not wait for that of the other jobs.
    load: Callable[[Components], Answerer[Asked, Any]]
    # Requests that run each of its graphs, so that a bad bundle fails at load and not for a caller.
    warm_up: Callable[[Components], Sequence[Asked]] = lambda _: ()
    # Where the first model that offers the job will not do. It gets the models, the task, and
    # what to call the models.
    choose: Callable[[Sequence[Manifest], str | None, str], Manifest] | None = None
    per_keystroke: bool = False  # if so, other work waits for it
    reads_romanised: bool = False  # whether a model with a transliterator may read Roman letters
    reads_sibling: bool = False  # whether the Hindi model may read Urdu, and the Urdu one Hindi
    reads_close_languages: bool = False  # those of a language's `also_classifies`
    reads_english: bool = False  # with a warning, in the model of Latin letters
    command: str = ""  # the command's name, if it is not `name`
    # What the command prints for an answer; by default it prints JSON.
    lines: Callable[[Answer], Iterable[str]] | None = None


def outcomes_of(slices: Slices[Answer]) -> list[Answer | Exception]:
    """Run the slices to their end, and return the outcomes in the order of the requests."""
    done = {
        index: outcome for finished in slices if finished for index, outcome in finished.items()
    }
    return [done[index] for index in range(len(done))]
