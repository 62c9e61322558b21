"""A progress bar that leaves nothing behind, in a terminal or in a saved notebook."""

import sys
import threading
from typing import Any

lazy from tqdm import tqdm

LOCK = threading.RLock()


class ProgressBar:
    def __init__(self, total: int, done: int, title: str) -> None:
        tqdm.set_lock(LOCK)  # Its own lock starts a process, which delays a kernel's restart.
        self.line = NotebookLine() if in_notebook() else None
        self.bar = tqdm(total=total, initial=done, desc=title, leave=False, file=self.line)

    def advance(self, steps: int) -> None:
        self.bar.update(steps)

    def close(self) -> None:
        self.bar.close()
        if self.line:
            self.line.erase()


class NotebookLine:
    """One line of output that is rewritten in place. A widget would be broken once it was saved."""

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import display

        self.output: Any = display({}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        if text.strip():
            self.output.update({"text/plain": text.strip()}, raw=True)

    def flush(self) -> None:
        """Nothing is buffered."""

    def erase(self) -> None:
        self.output.update({}, raw=True)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
