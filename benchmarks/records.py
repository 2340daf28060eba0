"""Keep each finished measurement, so that a benchmark that is called again resumes."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote


def recorded(folder: Path, name: str, measure: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
    record = folder / f"{quote(name, ' ')}.json"
    if not record.exists():
        figures = measure()
        folder.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(figures))
    return dict(json.loads(record.read_bytes()))
