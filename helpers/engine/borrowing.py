"""Let a loop use its arguments without counting references to their arrays.

numba counts a reference each time that an array is passed on. In an inner loop that costs more than
the work itself, and two threads that share the array wait for each other's counts. The caller
keeps the arguments alive anyway, so a loop can use views that own nothing.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic, overload


def borrowed[Value](arguments: Value) -> Value:
    """The same arrays, or tuples of them, as views. They must not be returned from the loop."""
    return arguments


def without_owners(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        return builder.insert_value(value, array.meminfo.type(None), 0)  # Its first field.
    for place, inner in enumerate(getattr(kind, "types", ())):  # The members of a tuple.
        item = without_owners(context, builder, inner, builder.extract_value(value, place))
        value = builder.insert_value(value, item, place)
    return value


@intrinsic
def borrow(typing_context: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return without_owners(context, builder, kind, values[0])

    return kind(kind), generate


@overload(borrowed)
def borrowed_in_a_loop(arguments: Any) -> Any:
    def implementation(arguments: Any) -> Any:
        return borrow(arguments)  # type: ignore[call-arg]  # numba supplies the context.

    return implementation
