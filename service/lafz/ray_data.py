"""Any job as a callable for Ray Data's `map_batches`. It needs the `ray` extra."""

from collections.abc import Iterable
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import pyarrow as pa
import ray
from pydantic import ValidationError

from lafz.common.slices import runs_of
from lafz.engine.engine import Engine, Outcome
from lafz.engine.jobs import JOBS
from lafz.engine.settings import read_settings
from lafz.errors import LafzError, RequestError, invalid_request, listing
from lafz.jobs.request import Request

_SCALARS = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


class LafzBatches:
    """Adds a column for each field of the job's answer, and one that says why a row has none.

    Ray makes one for each actor, so a model loads once. It runs on the actor's GPU if it has one.
    """

    def __init__(
        self,
        job: str,
        column: str = "text",
        column_prefix: str = "lafz_",
        models: Iterable[str | Path] | None = None,
        **fields: Any,
    ) -> None:
        """`job` is a route's name, such as classify, and `fields` are that route's."""
        by_name = {known.name: known for known in JOBS}
        if job not in by_name:
            raise LafzError(f"No such job. There are: {listing(by_name)}.")
        self._job, self._fields = by_name[job], fields
        self._column, self._prefix = column, column_prefix
        device = "cuda" if ray.is_initialized() and ray.get_gpu_ids() else "cpu"
        self._engine = Engine(read_settings(models=models, device=device), defer=True)
        # Refuse a wrong option now, or every row would get that error.
        if isinstance(blank := self._request(""), RequestError):
            raise blank
        self._engine.check_options(blank)
        # Fixed, so that a batch of nothing but bad rows has the same types as any other.
        self._types = {
            name: _arrow_type(kind) for name, kind in get_type_hints(self._job.answer).items()
        }

    def __call__(self, batch: Any) -> Any:
        table = pa.table(batch)
        if self._column not in table.column_names:
            raise LafzError(
                f"There is no column {self._column} among {listing(table.column_names)}."
            )
        texts, size = table[self._column].to_pylist(), self._engine.settings.max_batch
        rows = [_row(one) for run in runs_of(texts, size) for one in self._outcomes(run)]
        for name, kind in {**self._types, "error": pa.string()}.items():
            if (heading := self._prefix + name) in table.column_names:
                raise LafzError(
                    f"There is already a column {heading}; choose another column_prefix."
                )
            table = table.append_column(heading, pa.array([row.get(name) for row in rows], kind))
        return table

    def _outcomes(self, texts: Iterable[Any]) -> list[Outcome]:
        asked = list(map(self._request, texts))
        answers = iter(self._engine.answer([one for one in asked if isinstance(one, Request)]))
        return [next(answers) if isinstance(one, Request) else one for one in asked]

    def _request(self, text: Any) -> Request | RequestError:
        try:
            request: Request = self._job.request(text=text, **self._fields)
        except ValidationError as error:
            return invalid_request(error.errors())
        return request


def _row(outcome: Outcome) -> dict[str, Any]:
    if isinstance(outcome, RequestError):
        return {"error": f"{outcome.code}: {outcome}"}
    if isinstance(outcome, Exception):  # no fault of the row's, such as a damaged model
        raise outcome
    return asdict(outcome)


def _arrow_type(kind: Any) -> Any:
    if is_dataclass(kind):
        return pa.struct({name: _arrow_type(hint) for name, hint in get_type_hints(kind).items()})
    if get_origin(kind) is list:
        return pa.list_(_arrow_type(*get_args(kind)))
    if get_origin(kind) is dict:
        return pa.map_(*map(_arrow_type, get_args(kind)))
    return _SCALARS.get(kind, pa.string())
