"""Nests that read their neighbours."""
from typing import Sequence

from arrays import Array, Tensor, tensor
from indices import Index, between
from kernel import Kernel
from loops import loop, nest
from values import Type, Value, binary, literal, select, update, value


def blend(k: Kernel, type_: Type, points: Sequence[Value]) -> Value:
    """A mean, which stays finite however often it is applied, or else any expression."""
    if not type_.real or k.chance(0.25):
        return k.expression(type_, *points)
    total = points[0]
    for point in points[1:]:
        total = binary(k.rng.choice("+++-"), total, point)
    return binary("*", value(f"({type_}){1 / len(points):.3}", type_), total)


def _sweep(k: Kernel, target: Tensor, source: Tensor, extents: Sequence[Index],
           radius: int) -> None:
    with nest(k, [extent - radius for extent in extents], first=radius) as at:
        star = k.chance(0.6)
        points = []
        for _ in range(k.rng.randint(2, 7)):
            axis = k.rng.randrange(len(at))
            points.append(source(*(i + k.rng.randint(-radius, radius) * (not star or a == axis)
                                   for a, i in enumerate(at))))
        cell = target(*at)
        if k.chance(0.1):
            k.emit(f"if (({at[0] + at[-1]}) % 2 == 1)")
        k.emit(f"{cell} = {blend(k, cell.type, points)};")


def stencil(k: Kernel) -> None:
    """One sweep over the interior, in place or not."""
    k.watch_flags()
    type_, radius = k.any_type(), k.rng.choice([1, 1, 2])
    extents = k.extents(k.rng.choice([1, 2, 2, 2, 3]), cost=3, margin=radius)
    source = tensor(k, type_, extents)
    _sweep(k, source if k.chance(0.2) else tensor(k, type_, extents), source, extents, radius)


def boundaries(k: Kernel) -> None:
    """A window over the whole grid: padded, clamped or wrapped around at the edges."""
    type_ = k.any_type()
    edge = k.rng.choice(["if", "continue", "select", "clamp", "wrap"])
    if edge != "wrap" and not k.signed:
        k.index_type = "int"
    extents = k.extents(k.rng.randint(1, 2), cost=9)
    source, target = tensor(k, type_, extents), tensor(k, type_, extents)
    with nest(k, extents) as at:
        total = k.local(type_, 0, "sum")
        with nest(k, [3] * len(at), jumps=True) as taps:
            if edge == "wrap":
                near = [k.local_index((i + n + tap - 1).below(n * 3) % n)
                        for i, tap, n in zip(at, taps, extents)]
            else:
                near = [k.local_index(i + tap - 1) for i, tap in zip(at, taps)]
            inside = " && ".join(f"{i} >= 0 && {i} < {n}" for i, n in zip(near, extents))
            if edge == "clamp":
                k.emit(*(f"{i} = {i} < 0 ? 0 : {i} >= {n} ? {n - 1} : {i};"
                         for i, n in zip(near, extents)))
            point = source(*(i.below(n) for i, n in zip(near, extents)))
            if edge == "continue":
                k.emit(f"if (!({inside}))", "    continue;")
            elif edge == "if":
                k.emit(f"if ({inside})")
            elif edge == "select":
                point = select(inside, point, literal(0))
            k.emit(update(total, "+", k.expression(type_, point, k.number(taps[0]))))
        k.assign(target(*at), total)


def time_loop(k: Kernel) -> None:
    """Repeated sweeps, with a swap or a copy back, a convergence test or an unknown call."""
    type_ = k.any_type()
    extents = k.extents(k.rng.choice([1, 2, 2]), cost=12, margin=1)
    steps = k.small(0, 6, "steps")
    form = k.rng.choice(["swap", "swap", "two sweeps", "copy", "in place"])
    if form == "swap":
        cells = extents[0] if len(extents) == 1 else extents[0] * extents[1]
        for name in ("now", "next"):
            k.emit(f"{type_} *{name} = {Array(k, type_).pointer(0, cells)};")

        def grid(name: str) -> Tensor:
            return lambda *at: value(
                f"{name}[{at[0] if len(at) == 1 else at[0] * extents[1] + at[1]}]", type_)
        old, new = grid("now"), grid("next")
    else:
        old = tensor(k, type_, extents)
        new = old if form == "in place" else tensor(k, type_, extents)

    with loop(k, 0, steps, jumps=True) as step:
        _sweep(k, new, old, extents, 1)
        if k.chance(0.3):
            change = k.local(type_, 0, "change")
            with nest(k, extents) as at:
                difference = k.local(type_, binary("-", new(*at), old(*at)))
                k.emit(f"if ({difference} > {change})", f"    {change} = {difference};")
            k.emit(f"if ({change} < 2)", "    break;")
        if form == "swap":
            k.emit(f"{type_} *spare = now;", "now = next;", "next = spare;")
        elif form == "two sweeps":
            _sweep(k, old, new, extents, 1)
        elif form == "copy":
            with nest(k, extents) as at:
                k.emit(f"{old(*at)} = {new(*at)};")
        if k.chance(0.2):
            k.emit(f"if ({step} % 2 == 1)", "    keep_memory();")
    if form == "swap":
        with k.block("if (" + " && ".join(f"{n} > 0" for n in extents) + ")"):
            k.keep(old(*(between((n // 2).operand(), 0, n) for n in extents)))


def wavefront(k: Kernel) -> None:
    """A table whose cells depend on those above, to the left, or both."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=4, margin=1)
    table = tensor(k, type_, [rows, columns])
    x, y = tensor(k, type_, [rows]), tensor(k, type_, [columns])
    with nest(k, [rows, columns - 1], first=1) as (i, j):
        earlier = [table(i - 1, j), table(i, j - 1), table(i - 1, j - 1), table(i - 1, j + 1)]
        points = k.rng.sample(earlier, k.rng.randint(1, 3))
        cost = select(f"{x(i)} < {y(j)}", literal(1), literal(0))
        k.emit(f"{table(i, j)} = {blend(k, type_, [*points, cost])};")
