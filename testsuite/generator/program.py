"""A seed becomes kernels, and kernels become the text of a C program."""
from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random
from typing import Sequence

from arrays import any_fill
from indices import CASES
from kernel import Kernel, Storage, indent
from shapes import SHAPES

HEADERS = ["assert.h", "complex.h", "math.h", "stdlib.h", "string.h"]

# How often the arguments of a case may overlap. The largest case is mostly left to the fast path.
OVERLAP_CHANCES = (0.5, 0.5, 0.5, 0.4, 0.2)


@dataclass(frozen=True)
class Unit:
    """A finished kernel. It and each of its cases behave the same whatever else is in a program."""
    name: str
    shape: str
    definition: list[str]
    cases: list[list[str]]

    def single_cases(self) -> list[Unit]:
        return [replace(self, cases=[case]) for case in self.cases]


def _offset_beside(rng: Random, other: Storage, storage: Storage, case: int) -> int:
    """Where to put `storage`, counted from `other`: on top of it, overlapping it or touching it."""
    after = other.end[case] - storage.first[case]
    before = other.first[case] - storage.end[case]
    return rng.choice([0, 0, 0, 1, -1, rng.randint(-17, 17), rng.randint(before, after),
                       after, after, before, after - 1, before + 1])


def _place_storage(k: Kernel, case: int) -> list[str]:
    """Gives every array its address in one case, and returns the allocations."""
    pools: list[list[tuple[Storage, int]]] = []
    overlapping = k.chance(OVERLAP_CHANCES[case])
    for storage in k.storage:
        hosts = [pool for pool in pools
                 if pool[0][0].type == storage.type and not pool[0][0].private]
        if storage.first[case] == storage.end[case] and k.chance(0.7):
            storage.address = "NULL"
        elif overlapping and hosts and not storage.private and k.chance(0.7):
            pool = k.rng.choice(hosts)
            other, position = k.rng.choice(pool)
            pool.append((storage, position + _offset_beside(k.rng, other, storage, case)))
        else:
            pools.append([(storage, 0)])

    lines = []
    for number, pool in enumerate(pools):
        first = min(position + storage.first[case] for storage, position in pool)
        end = max(position + storage.end[case] for storage, position in pool)
        owner = pool[0][0]
        lines.append(f"{owner.type} *pool{number} = "
                     f"new_buffer({owner.type.kind}, {owner.fill or any_fill(k)}, {end - first});")
        for storage, position in pool:
            storage.address = f"pool{number} + {position - first}"
    return lines


def _declare(type_: str, name: str) -> str:
    return type_ + name if type_.endswith(("*", " ")) else f"{type_} {name}"


def _case(k: Kernel, shape: str, case: int) -> list[str]:
    lines = [f"begin_case({k.rng.getrandbits(31)});", *_place_storage(k, case)]
    for each in k.parameters:
        target = each.name if k.passing == "globals" else _declare(each.type, each.name)
        lines.append(f"{target.replace('restrict ', '')} = {each.argument(case)};")
    arguments = ", ".join(each.name for each in k.parameters)
    if k.passing == "struct":
        arguments = f"&(struct {k.name}_arguments){{{arguments}}}"
    lines += ["start_kernel();", f"{k.name}({'' if k.passing == 'globals' else arguments});",
              f'end_case("{k.name} ({shape}) case {case}", {str(k.checks_flags).lower()});']
    return ["{", *indent(lines), "}"]


def _definition(k: Kernel) -> list[str]:
    declarations = [_declare(each.type, each.name) for each in k.parameters]
    lines = list(k.definitions)
    signature = ", ".join(declarations)
    if k.passing == "struct":
        lines += [f"struct {k.name}_arguments {{", *indent([d + ";" for d in declarations]), "};"]
        signature = f"struct {k.name}_arguments *p"
    elif k.passing == "globals":
        lines += [each + ";" for each in declarations]
        signature = "void"
    return [*lines, f"__attribute__((noipa)) void {k.name}({signature})", "{",
            *indent(k.prologue + k.lines), "}", ""]


def generate(seed: int, kernels: int, work: int, shapes: Sequence[str] = ()) -> list[Unit]:
    """The kernels of program `seed`, each doing about `work` iterations in its largest case."""
    units = []
    names = list(shapes or SHAPES)
    for number in range(kernels):
        rng = Random(f"{seed}.{number}")
        shape = rng.choices(names, [SHAPES[name].weight for name in names])[0]
        k = Kernel(rng, f"kernel{number}", work)
        SHAPES[shape].write(k)
        units.append(Unit(k.name, shape, _definition(k),
                          [_case(k, shape, case) for case in range(CASES)]))
    return units


def render(units: Sequence[Unit]) -> tuple[str, list[range]]:
    """The program's text, and the lines that each unit's definition takes."""
    lines = ['#include "harness.h"', "", *(f"#include <{header}>" for header in HEADERS), ""]
    places = []
    for unit in units:
        places.append(range(len(lines) + 1, len(lines) + 1 + len(unit.definition)))
        lines += unit.definition
    calls = [line for unit in units for case in unit.cases for line in case]
    # Optimising main would take longer than optimising the kernels.
    lines += ['__attribute__((optimize("O0"))) int main(void)', "{",
              *indent([*calls, "return 0;"]), "}", ""]
    return "\n".join(lines), places
