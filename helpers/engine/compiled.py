"""Decorators that compile a loop once, keep it on disk, and let threads run it side by side.

The stored code is renewed only when a loop's own file changes. So the loops that it calls and the
constants that it reads stand in that file, and anything else is passed in.
"""

from collections.abc import Callable
from typing import Any

from numba import njit
from numba.extending import register_jitable

# Division never raises. A loop that cannot raise need not count references to its arrays, which
# would cost more than a short call's own work.
STRICT: dict[str, Any] = {"error_model": "numpy", "fastmath": False}
# Adding in any order lets a sum use vector instructions, and changes only how it is rounded.
ANY_ORDER: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def compiler(**options: Any) -> Any:
    def compile_loop(loop: Callable[..., Any]) -> Any:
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
