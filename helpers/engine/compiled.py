"""Decorators that compile a loop once, keep it on disk, and let threads run it side by side.

The stored code is renewed only when a loop's own file changes. So the loops that it calls and the
constants that it reads stand in that file, and anything else is passed in.
"""

from collections.abc import Callable
from typing import Any

import numba

njit: Any = numba.njit  # Its type hints lack `_nrt`.


def compiler(**options: Any) -> Any:
    def compile_loop(loop: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(loop)
        except RuntimeError:  # No folder is writable, so each process compiles for itself.
            return njit(nogil=True, **options)(loop)

    return compile_loop


# A loop returns numbers or one array: Ctrl-C during a tuple of arrays becomes a SystemError.
compiled = compiler()

# For loops that allocate nothing. Counting references to their arrays would cost more than a
# short call's own work, so that is switched off, and they are merged into their callers.
compiled_inner = compiler(forceinline=True, error_model="numpy", _nrt=False)
