"""Run notebooks in memory, each in a fresh kernel of this interpreter."""

import asyncio
import os
import signal
import subprocess
import sys
import time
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
from helpers.files.staging import STAGING_VARIABLE


def run(chapters: list[Chapter], staging: Path, vector: bool) -> None:
    """Fill in the chapters' outputs. Their predictions wait in `staging`."""
    if sys.platform == "win32":  # zmq needs a selector loop, and warns about the usual one.
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    for number, chapter in enumerate(chapters, 1):
        print(f"[{number}/{len(chapters)}] {chapter.path.name} ... ", end="", flush=True)
        started = time.monotonic()
        try:
            run_one(chapter, staging, vector)
        except BuildError:
            print("failed", flush=True)
            raise
        print(f"{time.monotonic() - started:.0f} s", flush=True)


def run_one(chapter: Chapter, staging: Path, vector: bool) -> None:
    current, interrupted = 0, False
    # With no folders to search, "python3" can only mean the interpreter that is running now.
    specs = KernelSpecManager(kernel_dirs=[])
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)

    def interrupt(*_: Any) -> None:
        nonlocal interrupted
        interrupted = True
        if kernel.provisioner and (process := getattr(kernel.provisioner, "process", None)):
            process.kill()

    def before_cell(cell: Any, cell_index: int) -> None:
        nonlocal current
        current = cell_index
        signal.signal(signal.SIGINT, interrupt)  # nbclient's own handler ends in tracebacks.

    client = NotebookClient(
        chapter.notebook,
        kernel,
        timeout=None,
        record_timing=False,
        coalesce_streams=True,
        on_cell_start=before_cell,
        extra_arguments=["--InlineBackend.figure_formats=svg"] if vector else [],
    )
    variables = {STAGING_VARIABLE: str(staging), QUIET_VARIABLE: "1"}
    variables[VECTOR_VARIABLE] = "1" if vector else ""
    usual = signal.getsignal(signal.SIGINT)
    try:
        client.execute(
            cwd=str(chapter.path.parent.resolve()),
            env=os.environ | variables | {"MPLBACKEND": "inline"},
            stderr=subprocess.DEVNULL,
            cleanup_kc=True,
        )
    except Exception as error:  # A killed kernel surfaces as several kinds of error.
        if not interrupted:
            raise BuildError(failure(chapter, current, error)) from None
    finally:
        signal.signal(signal.SIGINT, usual)
    if interrupted:
        raise KeyboardInterrupt


def failure(chapter: Chapter, index: int, error: Exception) -> str:
    source = "\n".join(
        f"    {line}" for line in chapter.notebook.cells[index].source.split("\n")[:12]
    )
    cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
    return (
        f"{chapter.path.name} failed in cell {chapter.places[index]}:\n\n{source}\n\n{cause}\n\n"
        "The previous files are unchanged."
    )
