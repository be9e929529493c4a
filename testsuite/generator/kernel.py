"""A kernel under construction: its parameters, its statements and the sizes of its cases."""
from __future__ import annotations

import math
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Callable, Iterator, Optional, Sequence

import values
from indices import CASES, Index
from values import Type, Value

INDEX_TYPES = {"int": values.INT, "long": values.integer_type(64, True),
               "unsigned": values.integer_type(32, False), "size_t": values.integer_type(64, False)}

# Each case's share of the work: empty or nearly so, then tiny, small, medium and full. Only the
# last is large enough for an unforced build to leave the original nest.
CASE_SHARES = (0.0, 0.0002, 0.004, 0.05, 1.0)


@dataclass
class Parameter:
    type: str
    name: str
    argument: Callable[[int], str]  # its value in a case, asked for once the kernel is complete


@dataclass
class Storage:
    """The elements that a pointer parameter has to reach: [first, end) in each case."""
    type: Type
    private: bool  # overlaps no other argument
    fill: Optional[str]
    first: list[int] = field(default_factory=lambda: [0] * CASES)
    end: list[int] = field(default_factory=lambda: [0] * CASES)
    address: str = "NULL"  # where it was placed in the case being written


def indent(lines: Sequence[str]) -> list[str]:
    return ["    " + line for line in lines]


class Kernel:
    def __init__(self, rng: Random, name: str, work: int) -> None:
        self.rng = rng
        self.name = name
        self.work = work
        self.index_type = rng.choices(list(INDEX_TYPES), [6, 1.5, 1, 1.5])[0]
        self.passing = rng.choices(["arguments", "struct", "globals"], [7, 2, 1])[0]
        self.restrict = self.passing == "arguments" and self.chance(0.15)
        # Sizes that are written as numbers are those of one case, in every case.
        self.fixed_case = rng.randrange(2, CASES) if self.chance(0.1) else None
        self.checks_flags = False
        self.parameters: list[Parameter] = []
        self.storage: list[Storage] = []
        self.definitions: list[str] = []  # what stands before the function
        self.prologue: list[str] = []
        self.lines: list[str] = []
        self.live = [True] * CASES  # the cases that can reach the statement being written
        self._names = 0

    @property
    def signed(self) -> bool:
        return INDEX_TYPES[self.index_type].signed

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def fresh_global(self, stem: str) -> str:
        return f"{self.name}_{self.fresh(stem)}"

    def parameter(self, type_: str, stem: str, argument: Callable[[int], str]) -> str:
        """Adds a parameter, and returns how the body spells it."""
        name = self.fresh_global(stem) if self.passing == "globals" else self.fresh(stem)
        self.parameters.append(Parameter(type_, name, argument))
        return f"p->{name}" if self.passing == "struct" else name

    def size(self, numbers: Sequence[int], stem: str = "n") -> Index:
        """A parameter of the index type with one value for each case."""
        assert self.signed or min(numbers) >= 0
        if self.fixed_case is not None:
            number = numbers[self.fixed_case]
            return Index(str(number) if number >= 0 else f"({number})", ((number, number),) * CASES)
        text = self.parameter(self.index_type, stem, lambda case: str(numbers[case]))
        return Index(text, tuple((number, number) for number in numbers))

    def small(self, low: int, high: int, stem: str) -> Index:
        return self.size([self.rng.randint(low, high) for _ in range(CASES)], stem)

    def extents(self, count: int, cost: int = 1, margin: int = 0,
                powers: Sequence[int] = ()) -> list[Index]:
        """The extents of `count` loops around a body that does `cost` units of work.

        Unsigned extents are at least `margin`, so that it can be subtracted from them. An extent
        that bounds several nested loops says how many in `powers`.
        """
        powers = powers or [1] * count
        cases = []
        for share in CASE_SHARES:
            iterations = max(1.0, share * self.work / cost)
            weights = [self.rng.uniform(0.6, 1.4) for _ in range(count)]
            total = sum(weight * power for weight, power in zip(weights, powers))
            numbers = [math.ceil(iterations ** (weight / total)) + self.rng.randint(0, 2)
                       for weight in weights]
            numbers = [n // 8 * 8 if n > 8 and self.chance(0.2) else n for n in numbers]
            if share == 0:
                numbers[self.rng.randrange(count)] = self.rng.choice([0, 0, 1, -1, -3])
            cases.append(numbers if self.signed else [max(n, margin) for n in numbers])
        return [self.size(numbers) for numbers in zip(*cases)]

    def scalar(self, type_: Type) -> Value:
        """A parameter that is often 0 or 1, where shortcuts lurk."""
        pool = ["0", "1", "-1", "0.37", "-1.25", "0.8"] if type_.real else ["0", "1", "3", "77"]
        chosen = self.rng.choices(pool, k=CASES)
        return values.value(self.parameter(type_.name, "s", lambda case: chosen[case]), type_)

    def flag(self) -> str:
        chosen = self.rng.choices("01", k=CASES)
        return self.parameter("int", "flag", lambda case: chosen[case])

    def any_type(self) -> Type:
        return self.rng.choice(values.REALS if self.chance(0.6) else values.INTEGERS)

    def real_type(self) -> Type:
        return self.rng.choice(values.REALS)

    def watch_flags(self) -> None:
        """Often has the exception flags compared too.

        GCC keeps flags only for results that are used, so this is for shapes that store all that
        they compute.
        """
        self.checks_flags = self.chance(0.5)

    def expression(self, type_: Type, *leaves: Value) -> Value:
        extra = [self.scalar(type_)] if self.chance(0.25) else []
        if not type_.real and any(leaf.type.real for leaf in leaves):
            self.checks_flags = False
        return values.expression(self.rng, type_, [*leaves, *extra], not self.checks_flags)

    def number(self, at: Index) -> Value:
        """An index as data."""
        return values.value(f"(int){at.operand()}", values.INT,
                            min(low for low, _ in at.ranges), max(at.highest))

    def emit(self, *lines: str) -> None:
        self.lines += lines

    def assign(self, target: Value, *leaves: Value) -> None:
        self.emit(f"{target} = {self.expression(target.type, *leaves)};")

    def local(self, type_: Type, initial: object, stem: str = "t") -> Value:
        name = self.fresh(stem)
        self.emit(f"{type_} {name} = {initial};")
        return values.value(name, type_)

    def local_index(self, at: Index, stem: str = "at") -> Index:
        name = self.fresh(stem)
        self.emit(f"{self.index_type} {name} = {at};")
        return at.named(name)

    def keep(self, *results: Value) -> None:
        """Makes scalars live after the nest."""
        self.emit(*(f"keep_{'real' if each.type.real else 'integer'}({each});" for each in results))

    def helper(self, result: object, parameters: str, body: Sequence[str]) -> str:
        """Defines a function, which GCC may or may not inline, and returns its name."""
        name = self.fresh_global("helper")
        prefix = self.rng.choice(["static ", "static __attribute__((noinline)) ", ""])
        self.definitions += [f"{prefix}{result} {name}({parameters})", "{", *indent(body), "}", ""]
        return name

    @contextmanager
    def capture(self) -> Iterator[list[str]]:
        """Collects the statements written meanwhile, instead of adding them."""
        outer, self.lines = self.lines, []
        yield self.lines
        self.lines = outer

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        with self.capture() as body:
            yield
        self.emit(head + " {", *indent(body), "}")
