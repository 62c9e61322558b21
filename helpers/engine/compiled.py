"""Decorators that compile a loop once, keep it on disk, and let threads run it side by side."""

from typing import Any

import numba

njit: Any = numba.njit  # Its type hints lack `_nrt`.

# A loop returns numbers or one array: Ctrl-C during a tuple of arrays becomes a SystemError.
compiled = njit(cache=True, nogil=True)

# For loops that allocate nothing. Counting references to their arrays would cost more than a
# short call's own work, so that is switched off, and they are merged into their callers.
compiled_inner = njit(cache=True, nogil=True, forceinline=True, error_model="numpy", _nrt=False)
