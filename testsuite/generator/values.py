"""C's arithmetic types, and random expressions over them that have no undefined behaviour.

An integer value knows its range. An operation stays signed where that range proves that it cannot
overflow, and is done in the unsigned type elsewhere.
"""
from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Optional, Sequence


@dataclass(frozen=True)
class Type:
    name: str
    kind: str  # the harness's enumerator
    bits: int
    signed: bool = True

    def __str__(self) -> str:
        return self.name

    @property
    def real(self) -> bool:
        return self.kind.startswith("F")

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def high(self) -> int:
        return (1 << self.bits - self.signed) - 1

    def libm(self, function: str) -> str:
        return function + "f" if self.bits == 32 else function


def integer_type(bits: int, signed: bool) -> Type:
    return Type(f"{'' if signed else 'u'}int{bits}_t", f"{'I' if signed else 'U'}{bits}", bits,
                signed)


FLOAT, DOUBLE = Type("float", "F32", 32), Type("double", "F64", 64)
INT = integer_type(32, True)
REALS = [FLOAT, DOUBLE]
INTEGERS = [integer_type(bits, signed) for bits in (8, 16, 32, 64) for signed in (True, False)]


@dataclass(frozen=True)
class Value:
    """An expression that needs no further parentheses. Only integers use the range."""
    text: str
    type: Type
    low: int
    high: int

    def __str__(self) -> str:
        return self.text


def value(text: str, type_: Type, low: Optional[int] = None, high: Optional[int] = None) -> Value:
    """A value with the given range, if its type can hold that, or else with any."""
    if low is None or high is None or low < type_.low or high > type_.high:
        low, high = type_.low, type_.high
    return Value(text, type_, low, high)


def constant(rng: Random, type_: Type) -> Value:
    if type_.real:
        digits = rng.choice(["0.1", "0.25", "0.3", "0.5", "0.9", "1.5", "2.0", "3.0", "1e-3"])
        return value(digits + "f" * (type_ == FLOAT), type_)
    return literal(rng.choice([1, 2, 3, 5, 7, 16, 100, 255, 1021]))


def literal(number: int) -> Value:
    return value(str(number), INT, number, number)


def common_type(a: Type, b: Type) -> Type:
    """The usual arithmetic conversions."""
    promoted = [INT if each.bits < 32 else each for each in (a, b)]
    return max(promoted, key=lambda each: (each.real, each.bits, not each.signed))


def convert(a: Value, type_: Type) -> Value:
    if a.type == type_:
        return a
    if a.type.real and not type_.real:
        return value(f"({type_})(fabs({a}) < 1e4 ? (int)({a} * 1000) : 0)", type_, -10**7, 10**7)
    if a.type.real:
        return value(f"({type_}){a}", type_)
    return value(f"({type_}){a}", type_, a.low, a.high)


def binary(symbol: str, a: Value, b: Value) -> Value:
    """One of + - * on any values, / on reals, or & | ^ on integers."""
    type_ = common_type(a.type, b.type)
    text = f"({a} {symbol} {b})"
    if type_.real or symbol in "|^":
        return value(text, type_)
    if symbol == "&":
        limits = [each.high for each in (a, b) if each.low >= 0]
        return value(text, type_, 0, min(limits, default=None))
    ends = [{"+": x + y, "-": x - y, "*": x * y}[symbol]
            for x in (a.low, a.high) for y in (b.low, b.high)]
    if type_.signed and (min(ends) < type_.low or max(ends) > type_.high):
        unsigned = integer_type(type_.bits, False)
        return value(f"({type_})(({unsigned}){a} {symbol} {b})", type_)
    return value(text, type_, min(ends), max(ends))


def select(condition: str, a: Value, b: Value) -> Value:
    return value(f"({condition} ? {a} : {b})", common_type(a.type, b.type),
                 min(a.low, b.low), max(a.high, b.high))


def update(target: Value, symbol: str, term: Value) -> str:
    """The statement `target symbol= term`, spelled so that it cannot overflow."""
    if term.type.real and not target.type.real:
        term = convert(term, target.type)
    result = binary(symbol, target, term)
    if result.text == f"({target} {symbol} {term})":
        return f"{target} {symbol}= {term};"
    return f"{target} = {result};"


def compare(rng: Random, a: Value, b: Optional[Value] = None) -> str:
    """A condition that holds for some of the harness's data and fails for some."""
    if b is None or b == a:
        b = literal(rng.choice([0, 1] if a.type.real else [0, 1, 50] if a.type.signed else [1, 50]))
    return f"{a} {rng.choice(['<', '>', '<=', '>=', '<', '>', '!=', '=='])} {b}"


def _join_reals(rng: Random, a: Value, b: Value, selects: bool) -> Value:
    if selects and rng.random() < 0.2:
        return select(compare(rng, a, rng.choice([b, None])), a, b)
    return binary(rng.choice("++--***/"), a, b)


def _join_integers(rng: Random, a: Value, b: Value) -> Value:
    type_ = common_type(a.type, b.type)
    choice = rng.random()
    if choice < 0.15:
        return select(compare(rng, a, rng.choice([b, None])), a, b)
    if choice < 0.22:
        return value(f"({b} > 0 ? {a} {rng.choice('/%')} {b} : {a})", type_)
    if choice < 0.27:
        return value(f"({a} >> ({b} & 7))", common_type(a.type, INT))
    return binary(rng.choice("+++--**&|^"), a, b)


def _vary_real(rng: Random, a: Value) -> Value:
    magnitude = f"{a.type.libm('fabs')}({a})"
    return rng.choice([
        value(f"(-{a})", a.type),
        value(magnitude, a.type),
        value(f"{a.type.libm('sqrt')}({magnitude})", a.type),
        binary("*", constant(rng, a.type), a),
        binary("*", constant(rng, a.type), a),
        binary(rng.choice("+-/"), a, constant(rng, rng.choice([a.type, DOUBLE]))),
    ])


def _vary_integer(rng: Random, a: Value) -> Value:
    type_ = common_type(a.type, INT)
    unsigned = integer_type(type_.bits, False)
    shift, divisor = rng.randint(1, 7), rng.choice([2, 3, 7, 16, 255])
    return rng.choice([
        value(f"({a} >> {shift})", type_, a.low >> shift, a.high >> shift),
        value(f"(({unsigned}){a} << {shift})", unsigned),
        value(f"({a} / {divisor})", type_, a.low // divisor, -(-a.high // divisor)),
        value(f"({a} % {divisor})", type_, 1 - divisor if a.low < 0 else 0, divisor - 1),
        value(f"(~{a})", type_, ~a.high, ~a.low),
        value(f"({a} < 0 ? 0 : {a} > 255 ? 255 : {a})", type_, 0, 255),
        convert(a, rng.choice(INTEGERS)),
        binary(rng.choice("+-*&"), a, constant(rng, type_)),
        binary(rng.choice("+-*&"), a, constant(rng, type_)),
    ])


def expression(rng: Random, type_: Type, leaves: Sequence[Value], selects: bool = True) -> Value:
    """A random expression of all the leaves that can be assigned to an object of `type_`.

    Without `selects`, a real expression compares nothing and discards nothing.
    """
    parts = [leaf if leaf.type.real == type_.real else convert(leaf, type_) for leaf in leaves]
    vary = _vary_real if type_.real else _vary_integer
    parts = [vary(rng, part) if rng.random() < 0.3 else part for part in parts]
    while len(parts) > 1:
        at = rng.randrange(len(parts) - 1)
        a, b = parts[at:at + 2]
        joined = _join_reals(rng, a, b, selects) if type_.real else _join_integers(rng, a, b)
        parts[at:at + 2] = [joined]
    return parts[0]
