"""A short row of numbers that a compiled loop treats as one value.

`load` takes one from an array. Arithmetic and comparisons then work on all its numbers at once, and
a single number stands for a row of copies, as in NumPy. The compiler keeps such a *vector* in
registers, and picks the instructions that the processor has. numba cannot do that with arrays.

Each *primitive* is given the compiler's `builder`, and tells it which instruction to write. Above
it stands what it means in NumPy, which runs in its place if the compiler is switched off.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core.cgutils import get_item_pointer, get_or_insert_function, unpack_tuple
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from helpers.core.checks import Array

type Instruction = Callable[..., Any]  # (builder, *values) -> value
PLACE = ir.IntType(32)
FEATURES = config.CPU_FEATURES or get_host_cpu_features()  # type: ignore[attr-defined]
HAS_WIDE_REGISTERS = "+avx512f" in FEATURES


class Vector(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(Vector)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        number = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(number, vector.count))


def primitive(meaning: Callable[..., Any]) -> Any:
    if config.DISABLE_JIT:  # type: ignore[attr-defined]  # numba sets it at run time.
        return lambda definition: meaning
    return intrinsic(prefer_literal=True)


def stretch(array: Array, index: tuple[int, ...], count: int) -> Array:
    return array[index[:-1]][index[-1] :][:count]


def address(context: Any, builder: Any, signature: Any, values: Any, vector: Vector) -> Any:
    """Of array[index], which are the first two arguments. The index is a tuple."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, values[0])
    places = zip(unpack_tuple(builder, values[1]), index_type, strict=True)
    index = [context.cast(builder, place, kind, types.intp) for place, kind in places]
    first = get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(first, context.get_value_type(vector).as_pointer())


@primitive(lambda array, index, count: stretch(array, index, count).copy())
def load(typing_context: Any, array: Any, index: Any, count: Any) -> Any:
    """The `count` numbers from array[index] on. The count must be a constant."""
    vector = Vector(array.dtype, count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address(context, builder, signature, values, vector), align=1)

    return vector(array, index, count), generate


@primitive(lambda array, index, vector: np.copyto(stretch(array, index, len(vector)), vector))
def store(typing_context: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write the vector's numbers from array[index] on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], address(context, builder, signature, values, vector), align=1)
        return context.get_dummy_value()

    return types.none(array, index, vector), generate


def picked(builder: Any, vector: Any, places: list[int]) -> Any:
    pattern = ir.Constant(ir.VectorType(PLACE, len(places)), places)
    return builder.shuffle_vector(vector, vector, pattern)


def as_vector(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return value
    number = context.cast(builder, value, kind, vector.dtype)
    empty = ir.Constant(context.get_value_type(vector), None)
    return picked(builder, builder.insert_element(empty, number, PLACE(0)), [0] * vector.count)


@primitive(np.repeat)
def copies(typing_context: Any, number: Any, count: Any) -> Any:
    vector = Vector(types.unliteral(number), count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return as_vector(context, builder, values[0], number, vector)

    return vector(number, count), generate


@primitive(np.where)
def where(typing_context: Any, condition: Any, vector: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rest = as_vector(context, builder, values[2], otherwise, vector)
        return builder.select(values[0], values[1], rest)

    return vector(condition, vector, otherwise), generate


def named(name: str) -> Instruction:
    """One of the compiler's own functions, such as "fabs"."""

    def call(builder: Any, *values: Any) -> Any:
        kind = values[0].type
        full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
        shape = ir.FunctionType(kind, [kind] * len(values))
        return builder.call(get_or_insert_function(builder.module, shape, full_name), values)

    return call


def pairwise(instruction: Instruction) -> Any:
    """For a vector, and another or a single number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, other = signature.args
        second = as_vector(context, builder, values[1], other, vector)
        return instruction(builder, values[0], second)

    return generate


def define_operator(sign: Any, instruction: Instruction, compares: bool = False) -> None:
    def result(vector: Any, other: Any) -> Any:
        if not isinstance(vector, Vector):
            return None
        return Vector(types.boolean, vector.count) if compares else vector

    type_callable(sign)(lambda context: result)
    for other in (Vector, types.Number):
        lower_builtin(sign, Vector, other)(pairwise(instruction))


def on_pairs(meaning: Any, instruction: Instruction) -> Any:
    @primitive(meaning)
    def function(typing_context: Any, vector: Any, other: Any) -> Any:
        return vector(vector, other), pairwise(instruction)

    return function


def on_each(meaning: Any, instruction: Instruction, dtype: Any = None) -> Any:
    """A function of one vector, whose result has this dtype or else the vector's."""

    @primitive(meaning)
    def function(typing_context: Any, vector: Any) -> Any:
        result = Vector(dtype or vector.dtype, vector.count)
        return result(vector), lambda context, builder, _, values: instruction(builder, values[0])

    return function


def on_all(meaning: Any, combine: Instruction) -> Any:
    """A function that folds a vector in half until one number is left."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        while (half := vector.type.count // 2) > 0:
            halves = (list(range(start, start + half)) for start in (0, half))
            vector = combine(builder, *(picked(builder, vector, places) for places in halves))
        return builder.extract_element(vector, PLACE(0))

    @primitive(meaning)
    def function(typing_context: Any, vector: Any) -> Any:
        return vector.dtype(vector), generate

    return function


def choosing(comparison: str) -> Instruction:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def bits_set(builder: Any, words: Any) -> Any:
    count = words.type.count
    narrowed = builder.trunc(named("ctpop")(builder, words), ir.VectorType(PLACE, count))
    return builder.sitofp(narrowed, ir.VectorType(ir.DoubleType(), count))


@primitive(lambda condition: sum(1 << int(place) for place in np.flatnonzero(condition)))
def as_bits(typing_context: Any, condition: Any) -> Any:
    """A whole number in which bit i is set if the condition holds in place i, of at most 64."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(condition.count)), ir.IntType(64))

    return types.int64(condition), generate


@primitive(lambda bits: int(bits & -bits).bit_length() - 1)
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set. There must be one."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_never_zero = ir.IntType(1)(1)
        return builder.cttz(values[0], is_never_zero)

    return types.int64(types.int64), generate


@primitive(lambda bits: int(bits).bit_count())
def count_bits(typing_context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, values: builder.ctpop(values[0])


# For vectors of floats.
define_operator(operator.add, ir.IRBuilder.fadd)
define_operator(operator.sub, ir.IRBuilder.fsub)
define_operator(operator.mul, ir.IRBuilder.fmul)
define_operator(operator.pow, named("pow"))
define_operator(operator.le, lambda builder, a, b: builder.fcmp_ordered("<=", a, b), compares=True)
define_operator(operator.lt, lambda builder, a, b: builder.fcmp_ordered("<", a, b), compares=True)
define_operator(operator.gt, lambda builder, a, b: builder.fcmp_ordered(">", a, b), compares=True)
smaller, larger = on_pairs(np.minimum, choosing("<")), on_pairs(np.maximum, choosing(">"))
absolute, square_root = on_each(np.abs, named("fabs")), on_each(np.sqrt, named("sqrt"))
least, greatest = on_all(np.min, choosing("<")), on_all(np.max, choosing(">"))
total = on_all(np.sum, ir.IRBuilder.fadd)

# For vectors of 64-bit words.
define_operator(operator.and_, ir.IRBuilder.and_)
define_operator(operator.xor, ir.IRBuilder.xor)
flags_set = on_each(np.bitwise_count, bits_set, types.float64)
set_in_all = on_all(np.bitwise_and.reduce, ir.IRBuilder.and_)
set_in_any = on_all(np.bitwise_or.reduce, ir.IRBuilder.or_)
