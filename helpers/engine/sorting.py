"""A sort for use inside loops. NumPy's would ask for memory, and take seconds to compile."""

from helpers.core.checks import Array
from helpers.engine.compiled import compiled_inner


@compiled_inner
def sort_by(keys: Array, items: Array, count: int) -> None:
    """Shell's sort of the first `count` items by keys[item]. Of equals, the lower comes first."""
    gap = count
    while gap > 1:
        gap = max(1, gap * 5 // 11)
        for i in range(gap, count):
            new, j = items[i], i
            while j >= gap:
                old = items[j - gap]
                if keys[old] < keys[new] or (keys[old] == keys[new] and old < new):
                    break
                items[j], j = old, j - gap
            items[j] = new
