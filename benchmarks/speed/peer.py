"""Serve Lafz's engine with LitServe, with batching: python -m benchmarks.speed.peer --help"""

from dataclasses import asdict
from typing import Any

import litserve
import typer

from lafz.engine.engine import Engine
from lafz.engine.settings import Settings
from lafz.jobs.next_word.job import PREDICT_NEXT
from lafz.jobs.next_word.schema import PredictNextRequest


class PredictNext(litserve.LitAPI):  # type: ignore[misc]
    def setup(self, device: str) -> None:
        self.engine = Engine(Settings())

    def decode_request(self, request: dict[str, Any]) -> PredictNextRequest:
        return PredictNextRequest.model_validate(request)

    def predict(self, requests: Any) -> Any:
        if isinstance(requests, list):
            return self.engine.answer(requests)
        return self.engine.ask(PREDICT_NEXT, requests)

    def encode_response(self, answer: Any) -> dict[str, Any]:
        return asdict(answer)


def serve(port: int, batch: int, wait: float, workers: int, fast_queue: int) -> None:
    api = PredictNext(max_batch_size=batch, batch_timeout=wait, api_path="/predict-next")
    server = litserve.LitServer(
        api, accelerator="cpu", workers_per_device=workers, fast_queue=bool(fast_queue)
    )
    server.run(host="127.0.0.1", port=port, log_level="warning", generate_client_file=False)


if __name__ == "__main__":
    typer.run(serve)
