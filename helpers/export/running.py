"""Run notebooks in memory, each in a fresh kernel of this interpreter."""

import asyncio
import os
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import groupby
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from helpers.core.chunks import QUIET_VARIABLE
from helpers.core.look import VECTOR_VARIABLE
from helpers.export import BuildError
from helpers.export.chapters import Chapter
from helpers.files.datasets import BUNDLE
from helpers.files.staging import STAGING_VARIABLE

MOST_KERNELS = 4  # Each needs up to a gigabyte of memory.
# Chapters that start together need different loops, so a first build compiles each only once.
# The short ones at the end keep both cores busy.
ORDER = "065372418"
# Python's search for garbage would take a third of a short chapter's time, much of it at the exit.
LESS_COLLECTING = "import atexit, gc; gc.set_threshold(100_000); atexit.register(gc.freeze)"


def run(chapters: list[Chapter], staging: Path, vector: bool) -> None:
    """Fill in the chapters' outputs. Their predictions wait in `staging`."""
    runs, done = [Run(chapter, staging, vector) for chapter in chapters], 0
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        try:
            for batch in batches(runs):
                for finished in as_completed([pool.submit(one.execute) for one in batch]):
                    done += 1
                    print(f"[{done}/{len(runs)}] {finished.result()}", flush=True)
        finally:  # After a failure or Ctrl-C.
            for one in runs:
                one.stop()


def batches(runs: list[Run]) -> Iterator[list[Run]]:
    """Our chapters share no files, and run side by side. A reader's own run singly, in turn."""
    for are_ours, group in groupby(runs, lambda one: one.is_ours):
        if are_ours:
            yield sorted(group, key=lambda one: ORDER.index(one.chapter.path.name[1]))
        else:
            yield from ([one] for one in group)


class Run:
    """One notebook in its kernel. Another thread can stop it."""

    def __init__(self, chapter: Chapter, staging: Path, vector: bool) -> None:
        self.chapter, self.staging, self.vector = chapter, staging, vector
        self.current, self.is_stopped = 0, False
        ours = (BUNDLE / "notebooks").glob("0[0-8]_*.ipynb")
        self.is_ours = chapter.path.name in {path.name for path in ours}
        # With no folders to search, "python3" can only mean the interpreter that is running now.
        specs = KernelSpecManager(kernel_dirs=[])
        self.kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)

    def execute(self) -> str:
        """Run every cell, and return a line that says how long it took."""
        started = time.monotonic()
        arguments, variables = self.kernel_options()
        client = NotebookClient(
            self.chapter.notebook,
            self.kernel,
            timeout=None,
            record_timing=False,
            coalesce_streams=True,
            on_cell_start=self.before_cell,
            extra_arguments=arguments,
        )
        self.require_going()
        try:
            running = client.async_execute(
                cwd=str(self.chapter.path.parent.resolve()),
                env=os.environ | variables,
                stderr=subprocess.DEVNULL,
                cleanup_kc=True,
            )
            # zmq needs a selector loop, which is not the default on Windows.
            asyncio.run(running, loop_factory=asyncio.SelectorEventLoop)
        except Exception as error:  # A kernel's death surfaces as several kinds of error.
            raise BuildError(failure(self.chapter, self.current, error)) from None
        return f"{self.chapter.path.name} ... {time.monotonic() - started:.0f} s"

    def kernel_options(self) -> tuple[list[str], dict[str, str]]:
        """Its arguments, and its environment variables."""
        arguments = ["--InlineBackend.figure_formats=svg"] if self.vector else []
        variables = {STAGING_VARIABLE: str(self.staging), QUIET_VARIABLE: "1"}
        variables |= {VECTOR_VARIABLE: "1" if self.vector else "", "MPLBACKEND": "inline"}
        if self.is_ours:
            arguments.append(f"--IPKernelApp.exec_lines={LESS_COLLECTING}")
            # Idle threads would spin on a core that another chapter needs.
            variables |= {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive"}
        return arguments, variables

    def before_cell(self, cell: Any, cell_index: int) -> None:
        self.current = cell_index
        self.require_going()

    def require_going(self) -> None:
        if self.is_stopped:
            raise BuildError("The run was stopped.")

    def stop(self) -> None:
        self.is_stopped = True
        if process := getattr(self.kernel.provisioner, "process", None):
            process.kill()


def failure(chapter: Chapter, index: int, error: Exception) -> str:
    source = "\n".join(
        f"    {line}" for line in chapter.notebook.cells[index].source.split("\n")[:12]
    )
    cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
    return (
        f"{chapter.path.name} failed in cell {chapter.places[index]}:\n\n{source}\n\n{cause}\n\n"
        "The previous files are unchanged."
    )
