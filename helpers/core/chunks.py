"""Run long work in pieces: on every core, with a progress bar, and open to Ctrl-C."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from time import monotonic

from helpers.core.progress_bar import ProgressBar

QUIET_SECONDS = 1.0
QUIET_VARIABLE = "COURSE_REPORT_QUIET"  # Set while outputs are stored or compared.


class _Thread(threading.local):
    has_bar = False
    cancelled: threading.Event | None = None  # Only a worker has one.


_thread = _Thread()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, because a forked child inherits no threads."""
    return ThreadPoolExecutor(os.cpu_count())


@contextmanager
def progress(total: int, title: str) -> Iterator[Callable[[int], None]]:
    """Yield `advance(steps)`. Only the outermost task draws a bar, and only if it is slow."""
    cancelled = _thread.cancelled
    draws = not (cancelled or _thread.has_bar or os.environ.get(QUIET_VARIABLE))
    started, done = monotonic(), 0
    bar: ProgressBar | None = None

    def advance(steps: int) -> None:
        nonlocal done, bar
        if cancelled and cancelled.is_set():
            raise KeyboardInterrupt
        done += steps
        if bar is not None:
            bar.advance(steps)
        elif draws and monotonic() - started > QUIET_SECONDS:
            bar = ProgressBar(total, done, title)

    if draws:
        _thread.has_bar = True
    try:
        yield advance
    finally:
        if draws:
            _thread.has_bar = False
        if bar is not None:
            bar.close()


def in_parallel[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], title: str
) -> list[Result]:
    """`work` for each item, in order. Work that is already on a worker stays there."""
    cancelled = threading.Event()

    def as_worker(item: Item) -> Result:
        _thread.cancelled = cancelled
        return work(item)

    results = []
    try:
        with progress(len(items), title) as advance:
            if len(items) == 1 or _thread.cancelled:
                finished: Iterator[Result] = map(work, items)
            else:
                finished = _pool(os.getpid()).map(as_worker, items)
            for result in finished:
                results.append(result)
                advance(1)
    finally:
        cancelled.set()
    return results


def slices(count: int, size: int) -> list[slice]:
    """Chunks whose size ignores the core count, so that sums round alike on every machine."""
    return [slice(start, start + size) for start in range(0, count, size)]
