"""The many ways to spell a counted loop."""
from __future__ import annotations

from contextlib import ExitStack, contextmanager
from typing import Iterator, Sequence

from indices import Index, Operand, between, index
from kernel import Kernel, indent

# Longer bodies are not unrolled by hand, or nests would grow exponentially.
UNROLL_LINES = 4


def _block(head: str, body: Sequence[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *indent(body), "}"]


def _tiled(k: Kernel, i: str, first: Index, end: Index, body: list[str]) -> list[str]:
    type_, tile, size = k.index_type, k.fresh("tile"), k.rng.choice([3, 4, 16, 32])
    test = k.rng.choice([f"{i} < {tile} + {size} && {i} < {end}",
                         f"{i} < ({tile} + {size} < {end} ? {tile} + {size} : {end})"])
    return _block(f"for ({type_} {tile} = {first}; {tile} < {end}; {tile} += {size})",
                  _block(f"for ({type_} {i} = {tile}; {test}; {i}++)", body))


def _unrolled(k: Kernel, i: str, first: Index, end: Index, body: list[str]) -> list[str]:
    type_, base, factor = k.index_type, k.fresh("base"), k.rng.choice([2, 4])
    copies = [line for offset in range(factor)
              for line in _block("", [f"{type_} {i} = {base} + {offset};", *body])]
    return [f"{type_} {base} = {first};",
            *_block(f"for (; {base} + {factor} <= {end}; {base} += {factor})", copies),
            *_block(f"for ({type_} {i} = {base}; {i} < {end}; {i}++)", body)]


def _spell(k: Kernel, i: str, first: Index, end: Index, body: list[str], jumps: bool) -> list[str]:
    start = f"{k.index_type} {i} = {first}"
    forms = {"up": 24, "down": 2, "strided": 1.5, "unequal": 1, "inclusive": 2 * k.signed}
    if not jumps:
        forms.update({"while": 1, "do": 1, "tiled": 1.5, "unrolled": len(body) <= UNROLL_LINES})
    form = k.rng.choices(list(forms), list(forms.values()))[0]
    if form == "down" and k.signed:
        return _block(f"for ({k.index_type} {i} = {end - 1}; {i} >= {first}; {i}--)", body)
    if form == "down":
        return _block(f"for ({k.index_type} {i} = {end}; {i}-- > {first};)", body)
    if form == "strided":
        step = k.small(1, 3, "step") if k.chance(0.5) else index(k.rng.randint(2, 3))
        return _block(f"for ({start}; {i} < {end}; {i} += {step})", body)
    if form == "unequal":
        return _block(f"if ({first} <= {end})", _block(f"for ({start}; {i} != {end}; ++{i})", body))
    if form == "inclusive":
        return _block(f"for ({start}; {i} <= {end - 1}; {i}++)", body)
    if form == "while":
        return [start + ";", *_block(f"while ({i} < {end})", [*body, f"{i}++;"])]
    if form == "do":
        return _block(f"if ({first} < {end})",
                      [start + ";", "do {", *indent(body), f"}} while (++{i} < {end});"])
    if form == "tiled":
        return _tiled(k, i, first, end, body)
    if form == "unrolled":
        return _unrolled(k, i, first, end, body)
    return _block(f"for ({start}; {i} < {end}; {i}++)", body)


@contextmanager
def loop(k: Kernel, first: Operand, end: Operand, jumps: bool = False) -> Iterator[Index]:
    """A loop over some or all of [first, end), in either direction.

    `jumps` says that the body has a break or continue of its own.
    """
    first, end = index(first), index(end)
    outer = k.live
    assert k.signed or all(min(a[0], b[0]) >= 0
                           for live, a, b in zip(outer, first.ranges, end.ranges) if live)
    k.live = [live and a[0] < b[1] for live, a, b in zip(outer, first.ranges, end.ranges)]
    counter = between(k.fresh("i"), first, end)
    with k.capture() as body:
        yield counter
    k.live = outer
    k.emit(*_spell(k, counter.text, first, end, body, jumps))


@contextmanager
def nest(k: Kernel, ends: Sequence[Operand], first: Operand = 0, jumps: bool = False,
         shuffle: float = 0.25) -> Iterator[list[Index]]:
    """A perfect nest. With probability `shuffle`, its loops are in a random order."""
    order = list(range(len(ends)))
    if k.chance(shuffle):
        k.rng.shuffle(order)
    with ExitStack() as stack:
        counters = {at: stack.enter_context(loop(k, first, ends[at], jumps)) for at in order}
        yield [counters[at] for at in range(len(ends))]
