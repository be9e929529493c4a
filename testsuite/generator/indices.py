"""Integer expressions for bounds and subscripts that know their range in every case.

A kernel is called several times; each call is a case. Buffers are sized from these ranges, which is
what keeps every generated access inside its object.
"""
from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Iterable, Union

CASES = 5

Range = tuple[int, int]  # both ends included

SUM, PRODUCT, ATOM = range(3)


@dataclass(frozen=True)
class Index:
    text: str
    ranges: tuple[Range, ...]
    precedence: int = ATOM

    def __str__(self) -> str:
        return self.text

    def operand(self, precedence: int = ATOM) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"

    @property
    def highest(self) -> list[int]:
        return [high for _, high in self.ranges]

    def named(self, text: str) -> Index:
        """A variable that holds this value."""
        return Index(text, self.ranges)

    def below(self, end: Operand) -> Index:
        """This value where a test or a loop's structure keeps it in [0, end)."""
        ranges = tuple((max(0, min(low, limit - 1)), max(0, min(high, limit - 1)))
                       for (low, high), limit in zip(self.ranges, index(end).highest))
        return Index(self.text, ranges, self.precedence)

    def _combine(self, symbol: str, other: Operand, precedence: int,
                 reach: Callable[[Range, Range], Iterable[int]]) -> Index:
        right = index(other)
        ends = [list(reach(a, b)) for a, b in zip(self.ranges, right.ranges)]
        return Index(f"{self.operand(precedence)} {symbol} {right.operand(precedence + 1)}",
                     tuple((min(each), max(each)) for each in ends), precedence)

    def __add__(self, other: Operand) -> Index:
        if isinstance(other, int) and other <= 0:
            return self - -other
        if self.text == "0":
            return index(other)
        return self._combine("+", other, SUM, lambda a, b: (a[0] + b[0], a[1] + b[1]))

    def __sub__(self, other: Operand) -> Index:
        if other == 0:
            return self
        return self._combine("-", other, SUM, lambda a, b: (a[0] - b[1], a[1] - b[0]))

    def __mul__(self, other: Operand) -> Index:
        if other == 1:
            return self
        return self._combine("*", other, PRODUCT, lambda a, b: (x * y for x in a for y in b))

    def __floordiv__(self, other: Operand) -> Index:
        """C's division. Where it runs, this is not negative and the divisor is positive."""
        return self._combine("/", other, PRODUCT,
                             lambda a, b: (max(x, 0) // max(y, 1) for x in a for y in b))

    def __mod__(self, other: Operand) -> Index:
        """C's remainder, on the same terms."""
        return self._combine("%", other, PRODUCT, lambda a, b: (0, max(0, min(a[1], b[1] - 1))))


Operand = Union[Index, int]


def index(value: Operand) -> Index:
    return value if isinstance(value, Index) else Index(str(value), ((value, value),) * CASES)


def between(text: str, first: Operand, end: Operand) -> Index:
    """A value in [first, end)."""
    return Index(text, tuple((low, max(low, high - 1)) for (low, _), (_, high)
                             in zip(index(first).ranges, index(end).ranges)))
