"""A row of floats as one numba value, which LLVM keeps in whatever vector registers the CPU has.

Loops over arrays would send the hidden vector and its gradient through memory at every node.
A row's width is carried by the length of a tuple, so each width is compiled, and cached, on its own.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_FLOAT, _INT32 = ir.FloatType(), ir.IntType(32)
_BLOCK = ir.VectorType(_FLOAT, LANES)
_FLAGS = ("contract", "reassoc", "nsz")  # not "fast", which would hide a NaN


class Row(types.Type):
    def __init__(self, blocks: int) -> None:
        self.blocks = blocks
        super().__init__(f"Row({blocks})")


@register_model(Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: Row) -> None:
        # Not one long vector: LLVM splits those badly unless their length is a power of two.
        super().__init__(manager, row, ir.ArrayType(_BLOCK, row.blocks))


def _blocks(builder: Any, value: Any, count: int) -> list[Any]:
    """A single float stands for a row filled with it."""
    if isinstance(value.type, ir.ArrayType):
        return list(cgutils.unpack_tuple(builder, value))
    single = value if value.type == _FLOAT else builder.fptrunc(value, _FLOAT)
    first = builder.insert_element(ir.Constant(_BLOCK, None), single, _INT32(0))
    return [builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_INT32, LANES), None))] * count


def _pointers(builder: Any, address: Any, count: int) -> list[Any]:
    starts = (builder.add(address, address.type(4 * LANES * block)) for block in range(count))
    return [builder.inttoptr(start, _BLOCK.as_pointer()) for start in starts]


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(function, arguments, fastmath=() if result == ir.VoidType() else _FLAGS)


def _operation(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """An intrinsic of two arguments, from its result type and a function that emits its instructions."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def typed(_: Any, first: Any, second: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
                value = emit(builder, context.get_value_type(signature.return_type), *arguments)
                return context.get_dummy_value() if signature.return_type == types.void else value

            return result(first, second)(first, second), generate

        typed.__name__ = emit.__name__
        return intrinsic(typed)

    return decorate


def _row_of(_: Any, blocks: Any) -> Row:
    return Row(blocks.count)


@_operation(_row_of)
def load(builder: Any, row: Any, address: Any, _: Any) -> Any:
    return cgutils.pack_array(builder, [builder.load(at, align=4) for at in _pointers(builder, address, row.count)])


@_operation(_row_of)
def filled(builder: Any, row: Any, value: Any, _: Any) -> Any:
    return cgutils.pack_array(builder, _blocks(builder, value, row.count))


@_operation(lambda *_: types.void)
def store(builder: Any, _: Any, address: Any, row: Any) -> None:
    for block, at in zip(cgutils.unpack_tuple(builder, row), _pointers(builder, address, row.type.count), strict=True):
        builder.store(block, at, align=4)


@_operation(lambda *_: types.void)
def prefetch(builder: Any, _: Any, address: Any, blocks: Any) -> None:
    for at in _pointers(builder, address, len(blocks.type)):
        line = builder.bitcast(at, cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, _INT32(1), _INT32(3), _INT32(1))


@_operation(lambda *_: types.float32)
def dot(builder: Any, _: Any, first: Any, second: Any) -> Any:
    rows = (cgutils.unpack_tuple(builder, row) for row in (first, second))
    total = reduce(partial(builder.fadd, flags=_FLAGS), map(partial(builder.fmul, flags=_FLAGS), *rows))
    return _call(builder, f"llvm.vector.reduce.fadd.v{LANES}f32", _FLOAT, _FLOAT(0), total)


@_operation(lambda *_: types.float32)
def product(builder: Any, _: Any, row: Any, __: Any) -> Any:
    total = reduce(partial(builder.fmul, flags=_FLAGS), cgutils.unpack_tuple(builder, row))
    return _call(builder, f"llvm.vector.reduce.fmul.v{LANES}f32", _FLOAT, _FLOAT(1), total)


def _elementwise(name: str, emit: Callable[[Any, Any, Any], Any]) -> Any:
    """Either argument may be a single float."""

    def broadcasting(builder: Any, row: Any, first: Any, second: Any) -> Any:
        pairs = zip(_blocks(builder, first, row.count), _blocks(builder, second, row.count), strict=True)
        return cgutils.pack_array(builder, [emit(builder, *pair) for pair in pairs])

    broadcasting.__name__ = name
    return _operation(lambda first, second: first if isinstance(first, Row) else second)(broadcasting)


def _overload_operator(python_operator: Any, instruction: str) -> None:
    apply = _elementwise(instruction, lambda builder, a, b: getattr(builder, instruction)(a, b, flags=_FLAGS))

    @overload(python_operator)
    def _(first: Any, second: Any) -> Any:
        def implementation(first: Any, second: Any) -> Any:
            return apply(first, second)

        return implementation if isinstance(first, Row) or isinstance(second, Row) else None


for _pair in [(operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul"), (operator.truediv, "fdiv")]:
    _overload_operator(*_pair)

maximum = _elementwise("maximum", lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a))
with_sign = _elementwise(
    "with_sign", lambda builder, a, b: _call(builder, f"llvm.copysign.v{a.type.count}f32", a.type, a, b)
)
