"""Pointer parameters, and the ways to lay out a tensor behind them."""
from __future__ import annotations

from functools import reduce
from typing import Callable, Optional, Sequence

from indices import CASES, Index, Operand, between, index
from kernel import Kernel, Storage
from values import INTEGERS, Type, Value, value

FILLS = {"FILL_SMALL": 5, "FILL_TIES": 1, "FILL_WIDE": 2, "FILL_SPECIAL": 2}

# Takes one subscript for each dimension.
Tensor = Callable[..., Value]


def any_fill(k: Kernel) -> str:
    return k.rng.choices(list(FILLS), list(FILLS.values()))[0]


class Array:
    """A pointer parameter whose buffer grows to hold every access written through it.

    It points to `element`, which may be an aggregate of `width` values of `type_`.
    """

    def __init__(self, k: Kernel, type_: Type, private: bool = False, fill: Optional[str] = None,
                 element: str = "", width: int = 1, nullable: bool = False) -> None:
        self.k, self.type, self.width = k, type_, width
        self.storage = Storage(type_, private or k.restrict, fill)
        k.storage.append(self.storage)
        null = [nullable and k.chance(0.4) for _ in range(CASES)]
        cast = f"({element} *)" if element else ""
        self.name = k.parameter(
            f"{element or type_} *{'restrict ' * k.restrict}", "a",
            lambda case: "NULL" if null[case] else f"{cast}({self.storage.address})")

    def reach(self, first: Operand, count: Operand) -> None:
        """Notes that `count` elements from `first` are used."""
        for case, ((low, high), most) in enumerate(zip(index(first).ranges, index(count).highest)):
            if self.k.live[case]:
                assert self.k.signed or low >= 0
                storage = self.storage
                storage.first[case] = min(storage.first[case], low * self.width)
                # One element at least, since a null pointer takes no offset, not even zero.
                storage.end[case] = max(storage.end[case], (high + max(most, 1)) * self.width)

    def __getitem__(self, at: Operand) -> Value:
        self.reach(at, 1)
        return value(f"{self.name}[{at}]", self.type)

    def pointer(self, first: Operand, count: Operand) -> str:
        """The address of a run of `count` elements."""
        self.reach(first, count)
        return self.name if first == 0 else f"{self.name} + {index(first).operand()}"

    def row(self, first: Index) -> Tensor:
        """Declares a pointer into the array, and returns its elements."""
        name = self.k.fresh("row")
        self.k.emit(f"{self.type} *{name} = {self.pointer(first, 1)};")

        def element(at: Operand) -> Value:
            self.reach(first + at, 1)
            return value(f"{name}[{at}]", self.type)
        return element


def _dense(k: Kernel, array: Array, extents: Sequence[Index]) -> Tensor:
    nested = k.chance(0.6)

    def element(*at: Operand) -> Value:
        offset = index(at[0]) if nested else index(0)
        for axis, each in enumerate(at):
            if not nested:
                offset += reduce(Index.__mul__, extents[axis + 1:], index(each))
            elif axis > 0:
                offset = offset * extents[axis] + each
        return array[offset]
    return element


def _stride(k: Kernel, natural: Sequence[int]) -> Index:
    """Mostly a stride that keeps rows apart; sometimes a negative, short or zero one."""
    numbers = []
    for least in natural:
        padded = max(least, 0) + k.rng.choice([0, 0, 1, 3])
        odd = k.rng.choice([0, max(least, 0) // 2, *[-padded] * (3 * k.signed)])
        numbers.append(odd if k.chance(0.2) else padded)
    return k.size(numbers, "stride")


def _strided(k: Kernel, array: Array, extents: Sequence[Index]) -> Tensor:
    axes = list(reversed(range(len(extents))))
    if k.chance(0.25):
        k.rng.shuffle(axes)
    strides: dict[int, Operand] = {}
    natural = [1] * CASES
    for axis in axes:
        unit = not strides and len(axes) > 1 and k.chance(0.8)
        strides[axis] = 1 if unit else _stride(k, natural)
        natural = [max(inner, abs(stride)) * extent for inner, stride, extent
                   in zip(natural, index(strides[axis]).highest, extents[axis].highest)]

    def element(*at: Operand) -> Value:
        return array[sum((index(each) * strides[axis] for axis, each in enumerate(at)), index(0))]
    return element


def _assert_inside(k: Kernel, at: Sequence[Operand], extents: Sequence[Index]) -> None:
    for each, extent in zip(at, extents):
        assert all(0 <= low and high < end for live, (low, high), end
                   in zip(k.live, index(each).ranges, extent.highest) if live)


def _variable_length(k: Kernel, array: Array, extents: Sequence[Index]) -> Tensor:
    inner = [k.size([max(n, 1) + k.rng.choice([0, 0, 2]) for n in extent.highest], "width")
             for extent in extents[1:]]
    name, shape = k.fresh("v"), "".join(f"[{each}]" for each in inner)
    k.prologue.append(f"{array.type} (*{name}){shape} = (void *){array.name};")
    row = reduce(Index.__mul__, inner)

    def element(*at: Operand) -> Value:
        _assert_inside(k, at, extents)
        array.reach(index(at[0]) * row, row)
        return value(name + "".join(f"[{each}]" for each in at), array.type)
    return element


def _table(k: Kernel, type_: Type, extents: Sequence[Index], private: bool,
           fill: Optional[str]) -> Tensor:
    def argument(case: int) -> str:
        shape = ", ".join(str(max(extent.highest[case], 0)) for extent in extents)
        shared = "true" if not private and k.chance(0.25) else "false"
        return (f"new_table({type_.kind}, {fill or any_fill(k)}, {len(extents)}, "
                f"(size_t[]){{{shape}}}, {shared})")
    name = k.parameter(f"{type_} {'*' * len(extents)}", "rows", argument)

    def element(*at: Operand) -> Value:
        _assert_inside(k, at, extents)
        return value(name + "".join(f"[{each}]" for each in at), type_)
    return element


def tensor(k: Kernel, type_: Type, extents: Sequence[Index], private: bool = False,
           fill: Optional[str] = None) -> Tensor:
    """A tensor in a random layout. Its subscripts have to stay within the extents."""
    layouts = {"dense": 5, "strided": 3 if len(extents) > 1 else 1}
    if len(extents) > 1:
        layouts.update({"variable length": 1, "table": int(len(extents) <= 3)})
    layout = k.rng.choices(list(layouts), list(layouts.values()))[0]
    if layout == "table":
        return _table(k, type_, extents, private, fill)
    array = Array(k, type_, private, fill)
    return {"dense": _dense, "strided": _strided,
            "variable length": _variable_length}[layout](k, array, extents)


def index_array(k: Kernel, count: Index, limit: Index,
                ascending: bool = False) -> Callable[[Operand], Index]:
    """`count` read-only subscripts, each below `limit` or else 0."""
    type_ = k.rng.choice([each for each in INTEGERS if each.high >= max(limit.highest)])
    name = k.parameter(f"const {type_} *", "ix", lambda case: (
        f"new_indices({type_.kind}, {max(count.highest[case], 0)}, "
        f"{max(limit.highest[case], 1)}, {str(ascending).lower()})"))
    # Arithmetic that mixes signed and unsigned subscripts would wrap.
    cast = "" if type_.signed or type_.bits < 32 else f"({k.index_type})"

    def element(at: Operand) -> Index:
        _assert_inside(k, [at], [count])
        return between(f"{cast}{name}[{at}]", 0, limit)
    return element
