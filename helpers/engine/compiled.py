"""Decorators that compile a loop once, keep it on disk, and let threads run it side by side."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit
from numba.extending import register_jitable

# As in NumPy, division never raises, which spares a test at each one.
STRICT: dict[str, Any] = {"error_model": "numpy", "fastmath": False}
# Adding in any order lets a sum use vector instructions, and changes only how it is rounded.
ANY_ORDER: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}}

# numba renews stored code only when a loop's own file changes, though it may use the others. It
# files that code by the loop's name, so the name gets a checksum of the whole engine.
EDITION = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def compiler(**options: Any) -> Any:
    def compile_loop(loop: Callable[..., Any]) -> Any:
        loop.__qualname__ += f"_{EDITION:x}"
        try:
            return njit(cache=True, nogil=True, **options)(loop)
        except RuntimeError:  # No folder is writable, so each process compiles for itself.
            return njit(nogil=True, **options)(loop)

    return compile_loop


# A loop returns numbers or one array: Ctrl-C during a tuple of arrays becomes a SystemError.
compiled = compiler(**STRICT)
compiled_sums = compiler(**ANY_ORDER)

# For what only other loops call. It is merged into them.
compiled_inner = register_jitable(forceinline=True, **STRICT)
compiled_inner_sums = register_jitable(forceinline=True, **ANY_ORDER)
