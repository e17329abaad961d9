"""Registers the engine's functions with Numba. Importing this needs the `fast` extra.

The rules and the bots are compiled from their one source. Only a few small helpers, none of which
knows the game, are replaced by intrinsics or array code. Nothing is cached on disk, since
Numba's cache does not notice an edit to a function that is called.
"""

import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, overload, register_jitable

from sevens_engine import cards, rules
from sevens_engine.bots import bitsets, features, network, simple

# No C entry points, and no checks for division by zero: both only slow the compiler.
OPTIONS: dict[str, Any] = {"no_cfunc_wrapper": True, "error_model": "numpy"}

_WEIGHTS = np.array(network.WEIGHTS, np.int8)
_WIDTH = network.WIDTH
_registered: set[Callable[..., Any]] = set()


def register(*sources: ModuleType | Callable[..., Any]) -> None:
    """Let compiled code call these functions, and those that these modules define."""
    for source in sources:
        if isinstance(source, ModuleType):
            members = inspect.getmembers(source, inspect.isfunction)
            register(*(each for _, each in members if each.__module__ == source.__name__))
        elif source not in _registered:
            _registered.add(source)
            register_jitable(**OPTIONS)(source)


def _replace(function: Callable[..., Any], replacement: Callable[..., Any]) -> None:
    _registered.add(function)
    overload(function, strict=False, jit_options=OPTIONS)(lambda *_: replacement)


def _popcount(_: Any, bits: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(*arguments)

    return types.int64(types.int64), generate


def _bit_deposit(_: Any, bits: Any, mask: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 2)
        pdep = get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.call(pdep, arguments)

    return types.int64(types.int64, types.int64), generate


def _add(parts: Any, part: int, row: int, times: int) -> None:
    # Not the constant width: LLVM would unroll that loop, and then not vectorise it.
    for unit in range(parts.shape[1]):
        parts[part, unit] += times * _WEIGHTS[row, unit]


def _relu(parts: Any, part: int) -> Any:
    for unit in range(parts.shape[1]):
        parts[part, unit] = max(parts[part, unit], 0)
    return parts[part]


_popcnt, _pdep = intrinsic(_popcount), intrinsic(_bit_deposit)

_replace(bitsets.count, lambda cards: _popcnt(cards))
if config.CPU_NAME is None and binding.get_host_cpu_features().get("bmi2"):
    _replace(bitsets.nth, lambda cards, index: _pdep(1 << index, cards))
_replace(bitsets.zeros, lambda length: np.zeros(length, np.int64))
_replace(cards.to_byte, lambda move: _popcnt(move - 1) + 1 if move else 0)
_replace(simple.cached_score, simple.score)
_replace(network.vectors, lambda number: np.zeros((number, _WIDTH), np.int64))
_replace(network.add, _add)
_replace(network.units, lambda parts, part: parts[part])
_replace(network.relu, _relu)

register(cards.from_byte, rules.playable, rules.legal_cards, rules.may_pass)
register(bitsets, simple, features, network)
