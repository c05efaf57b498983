"""One line on standard error, for work that keeps a person waiting."""

import sys
import time

QUIET_SECONDS = 2.0


class Progress:
    """A context, within which the library calls it many times a second."""

    def __init__(self, verbose: bool | None) -> None:
        # A notebook's stream is no terminal, but rewrites a line as one does.
        self._live = sys.stderr is not None and (
            sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel"))
        self._wanted = sys.stderr is not None and (self._live if verbose is None else verbose)
        self._due = time.monotonic() + QUIET_SECONDS
        self._width = 0

    def __call__(self, progress: str) -> None:
        if not self._wanted or not progress or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (0.25 if self._live else 10)
        line = "boltzlab: " + progress
        if self._live:
            self._width = max(self._width, len(line))
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *error: object) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
