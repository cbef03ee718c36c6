"""Teaches numba the functions of `_lanes`, as LLVM vectors, which suit any processor."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, Final

from llvmlite import ir
from numba.extending import lower_builtin, models, register_model, type_callable
from numba.types import Array, Number, Type, float32, int32, int64, intp, none, uint64

from tagger import _lanes

_VECTOR: Final = ir.VectorType(ir.FloatType(), _lanes.LANES)
_FAST: Final = ("fast",)


class _LanesType(Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="tagger.Lanes")


_LANES: Final = _LanesType()
_FLOATS: Final = Array(float32, 1, "C")


def teach_numba() -> None:
    register_model(_LanesType)(partial(models.PrimitiveModel, be_type=_VECTOR))
    _define(_lanes.load, _load, _LANES, _FLOATS, intp)
    _define(_lanes.store, _store, none, _FLOATS, intp, _LANES)
    _define(_lanes.each, _each, _LANES, float32)
    _define(_lanes.greater_of, _greater_of, _LANES, _LANES, _LANES)
    _define(_lanes.highest, partial(_reduce, _greater_of), float32, _LANES)
    _define(_lanes.total, partial(_reduce, partial(_apply, "fadd")), float32, _LANES)
    for function, name in {
        operator.add: "fadd",
        operator.sub: "fsub",
        operator.mul: "fmul",
    }.items():
        _define(function, partial(_apply, name), _LANES, _LANES, _LANES)
    for kind in (float32, int32, int64, uint64):
        _define(_lanes.prefetch, _prefetch, none, Array(kind, 1, "C"), intp)


def _define(
    function: Callable[..., Any], emit: Callable[..., Any], result: Any, *wanted: Any
) -> None:
    def fits(given: Any, kind: Any) -> bool:
        return bool(given == kind or (isinstance(given, Number) and isinstance(kind, Number)))

    def typer(first: Any, second: Any = None, third: Any = None) -> Any:
        given = [kind for kind in (first, second, third) if kind is not None]
        suits = len(given) == len(wanted) and all(map(fits, given, wanted))
        return result(*wanted) if suits else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, Array)
            else value
            for kind, value in zip(wanted, arguments, strict=True)
        ]
        return emit(builder, *values) or context.get_dummy_value()

    type_callable(function)(lambda context: typer)
    lower_builtin(function, *wanted)(lower)


def _address(builder: Any, data: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


def _load(builder: Any, data: Any, at: Any) -> Any:
    return builder.load(_address(builder, data, at), align=4)


def _store(builder: Any, data: Any, at: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, data, at), align=4)


def _prefetch(builder: Any, data: Any, at: Any) -> None:
    byte_pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [byte_pointer, flag, flag, flag])
    function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    to_read, to_keep, is_data = flag(0), flag(3), flag(1)
    address = builder.bitcast(builder.gep(data, [at]), byte_pointer)
    builder.call(function, [address, to_read, to_keep, is_data])


def _shuffle(builder: Any, lanes: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(ir.IntType(32), len(order))(order))


def _each(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return _shuffle(builder, first, [0] * _lanes.LANES)


def _apply(instruction: str, builder: Any, first: Any, second: Any) -> Any:
    return getattr(builder, instruction)(first, second, flags=_FAST)


def _greater_of(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second, flags=_FAST), first, second)


def _reduce(combine: Callable[..., Any], builder: Any, lanes: Any) -> Any:
    for distance in (4, 2, 1):
        partners = _shuffle(builder, lanes, [lane ^ distance for lane in range(_lanes.LANES)])
        lanes = combine(builder, lanes, partners)
    return builder.extract_element(lanes, ir.IntType(32)(0))
