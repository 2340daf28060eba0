"""Lets whoever runs a long job pause or end it. Every job runs a graph each few milliseconds."""

from collections.abc import Callable
from contextvars import ContextVar

before_each_run: ContextVar[Callable[[], None]] = ContextVar(
    "before_each_run", default=lambda: None
)
