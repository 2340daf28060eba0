"""From a caller's requests, through a lane, to their outcomes."""

import asyncio
from collections.abc import Callable, Sequence

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from lafz.api.callers import caller
from lafz.api.scheduling.lanes import Call, Lanes
from lafz.engine.engine import Engine, Outcome
from lafz.errors import TooLargeError, answer_too_large
from lafz.jobs.request import Request

Write = Callable[[Outcome], bytes]

_UNWATCHED_SECONDS = 0.05  # most calls end sooner, and so need no task to watch their connection


class Dispatcher:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lanes = Lanes(engine.slices, engine.settings.max_queue)

    async def one(self, request: Request, receive: Receive, write: Write | None = None) -> Outcome:
        self._engine.check_size(request)  # or the refusal would wait its turn
        (outcome,) = await self._run([request], receive, write)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def many(
        self, items: Sequence[Request | Exception], receive: Receive, write: Write
    ) -> list[bytes | Exception]:
        """Answer a batch in order. An item that is already an error is passed through."""
        items = list(map(self._within_limits, items))
        requests = [item for item in items if not isinstance(item, Exception)]
        outcomes = iter(await self._run(requests, receive, write) if requests else ())
        return [item if isinstance(item, Exception) else next(outcomes) for item in items]

    def _within_limits(self, item: Request | Exception) -> Request | Exception:
        try:
            if not isinstance(item, Exception):
                self._engine.check_size(item)
        except TooLargeError as error:
            return error
        return item

    async def _run(
        self, requests: Sequence[Request], receive: Receive, write: Write | None
    ) -> list[Outcome]:
        """Run the requests in a lane.

        The lane serialises each answer when it is done, which frees its objects early and keeps
        that work off the event loop.
        """
        limit = remaining = self._engine.settings.max_answer_bytes

        def pack(outcome: Outcome) -> Outcome:
            nonlocal remaining
            if write is None or isinstance(outcome, Exception):
                return outcome
            if (remaining := remaining - len(written := write(outcome))) < 0:
                raise answer_too_large(f"{limit:,} bytes")
            return written

        lane, watchers = self._lanes.choose(requests), []
        call = lane.submit(requests, pack, caller.get())

        def watch() -> None:
            watchers.append(asyncio.create_task(_cancel_on_leaving(call, receive)))

        timer = asyncio.get_running_loop().call_later(_UNWATCHED_SECONDS, watch)
        try:
            await call.done
        except asyncio.CancelledError:
            lane.drop(call)
            if watchers and watchers[0].done():
                raise ClientDisconnect from None
            raise
        finally:
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()
        if call.error:
            lane.drop(call)
            raise call.error
        return [call.outcomes[index] for index in range(call.size)]


async def _cancel_on_leaving(call: Call, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    call.done.cancel()
