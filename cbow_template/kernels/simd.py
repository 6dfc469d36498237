"""A row of floats as one numba value, which LLVM keeps in whatever vector registers the CPU has.

Loops over arrays would send the hidden vector and its gradient through memory at every node.
A row's width is carried by the length of a tuple, so each width is compiled, and cached, on its own.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_FLOAT, _INT32 = ir.FloatType(), ir.IntType(32)
_FLAGS = ("contract", "reassoc", "nsz")  # not "fast", which would hide a NaN


class Row(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Row({width})")


@register_model(Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: Row) -> None:
        super().__init__(manager, row, ir.VectorType(_FLOAT, row.width))


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    mask = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, mask)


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
    return Row(LANES * blocks.count)


@_operation(_row_of)
def load(builder: Any, row: Any, address: Any, _: Any) -> Any:
    return builder.load(builder.inttoptr(address, row.as_pointer()), align=4)


@_operation(_row_of)
def filled(builder: Any, row: Any, value: Any, _: Any) -> Any:
    return _broadcast(builder, row, value)


@_operation(lambda *_: types.void)
def store(builder: Any, _: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.inttoptr(address, value.type.as_pointer()), align=4)


@_operation(lambda *_: types.void)
def prefetch(builder: Any, _: Any, address: Any, blocks: Any) -> None:
    for block in range(len(blocks.type)):
        line = builder.inttoptr(builder.add(address, address.type(4 * LANES * block)), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, _INT32(1), _INT32(3), _INT32(1))


@_operation(lambda *_: types.float32)
def dot(builder: Any, _: Any, first: Any, second: Any) -> Any:
    total = None
    for start in range(0, first.type.count, LANES):
        lanes = range(start, start + LANES)
        term = builder.fmul(_pick(builder, first, lanes), _pick(builder, second, lanes), flags=_FLAGS)
        total = term if total is None else builder.fadd(total, term, flags=_FLAGS)
    return _call(builder, f"llvm.vector.reduce.fadd.v{LANES}f32", _FLOAT, _FLOAT(0), total)


@_operation(lambda *_: types.float32)
def product(builder: Any, _: Any, row: Any, __: Any) -> Any:
    return _call(builder, f"llvm.vector.reduce.fmul.v{row.type.count}f32", _FLOAT, _FLOAT(1), row)


def _broadcast(builder: Any, row: Any, value: Any) -> Any:
    if value.type == row:
        return value
    single = value if value.type == _FLOAT else builder.fptrunc(value, _FLOAT)
    return _pick(builder, builder.insert_element(ir.Constant(row, None), single, _INT32(0)), [0] * row.count)


def _elementwise(name: str, emit: Callable[[Any, Any, Any], Any]) -> Any:
    """Either argument may be a single float."""

    def broadcasting(builder: Any, row: Any, first: Any, second: Any) -> Any:
        return emit(builder, _broadcast(builder, row, first), _broadcast(builder, row, second))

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
