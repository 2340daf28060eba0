"""Standard streams that write all of their text, or else end the command with the cause."""

import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

from lafz.errors import FileError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

CLOSED_PIPE = 141  # what a shell reports for a tool that SIGPIPE has ended

_STDIN, _STDOUT, _STDERR = range(3)


class _Output(io.FileIO):
    ends_with_its_reader = True

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            # What is still buffered must not fail again when Python flushes it at exit.
            _point_at_nothing(self.fileno(), os.O_WRONLY)
            if not isinstance(error, BrokenPipeError):
                raise FileError(f"The output cannot be written: {error.strerror}.") from None
            if self.ends_with_its_reader:
                raise SystemExit(CLOSED_PIPE) from None
            return super().write(data)


def guard_standard_streams() -> None:
    """Replace the standard streams.

    Python's own are None if they were closed, and under PYTHONUNBUFFERED they drop the rest of a
    partial write. On Windows a pipe would also get a code page with no Indic letters.
    """
    # A closed descriptor is opened the wrong way round, so that using it fails as it should.
    if sys.stdin is None:
        _point_at_nothing(_STDIN, os.O_WRONLY)
        sys.stdin = os.fdopen(_STDIN, closefd=False)
    if sys.stdout is None:
        _point_at_nothing(_STDOUT, os.O_RDONLY)
    if sys.stderr is None:
        _point_at_nothing(_STDERR, os.O_WRONLY)
    # A terminal keeps Python's stream, which knows how to write to a Windows console.
    if not os.isatty(_STDOUT):
        is_unbuffered = getattr(sys.stdout, "write_through", False)
        sys.stdout = _text_output(_STDOUT, "surrogateescape", by_line=is_unbuffered)
    if not os.isatty(_STDERR):
        sys.stderr = _text_output(_STDERR, "backslashreplace", by_line=True)
    print_in_utf8()


def print_in_utf8() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


def outlive_closed_pipes() -> None:
    """From now on, discard output that nobody reads, so that work on files can finish."""
    _Output.ends_with_its_reader = False


def _text_output(descriptor: int, errors: str, by_line: bool) -> TextIO:
    buffer = io.BufferedWriter(_Output(descriptor, "w", closefd=False))
    return io.TextIOWrapper(buffer, "utf-8", errors, line_buffering=by_line)


def _point_at_nothing(descriptor: int, mode: int) -> None:
    if (nothing := os.open(os.devnull, mode)) != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)
