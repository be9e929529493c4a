"""Contractions: matrix products and their relatives."""
from contextlib import ExitStack

from arrays import Array, Tensor, tensor
from indices import Index, Operand
from kernel import Kernel
from loops import loop, nest
from values import (DOUBLE, FLOAT, INT, INTEGERS, Type, Value, binary, compare, literal, select,
                    update, value)


def _types(k: Kernel) -> tuple[Type, Type]:
    """The types of the factors and of the sum."""
    choice = k.rng.random()
    if choice < 0.1:
        return k.rng.choice(INTEGERS[:2]), INT
    if choice < 0.15:
        return FLOAT, DOUBLE
    type_ = k.real_type() if choice < 0.85 else k.rng.choice(INTEGERS)
    return type_, type_


def _output(k: Kernel, factor: Type, total: Type, extents: list[Index]) -> Tensor:
    """Where bytes are summed into ints, those start small, so that the sums can stay signed."""
    widening = total == INT and factor.bits == 8
    return tensor(k, total, extents, widening, "FILL_SMALL" if widening else None)


def _add(total: Value, term: Value, count: Index, symbol: str = "+") -> str:
    """Adds one of at most `count` terms to a sum that started small."""
    if total.type == INT and max(-term.low, term.high) * max(count.highest) < INT.high // 2:
        return f"{total} {symbol}= {term};"
    return update(total, symbol, term)


def _matrix(k: Kernel, type_: Type, rows: Index, columns: Index) -> Tensor:
    if k.chance(0.7):
        return tensor(k, type_, [rows, columns])
    transposed = tensor(k, type_, [columns, rows])
    return lambda i, j: transposed(j, i)


def matrix_product(k: Kernel) -> None:
    """C = alpha A B + beta C in every loop order, and with each way of rounding it."""
    k.watch_flags()
    factor, total = _types(k)
    m, n, depth = k.extents(3)
    a, b = _matrix(k, factor, m, depth), _matrix(k, factor, depth, n)
    c = _output(k, factor, total, [m, n])
    scaled = total.real and k.chance(0.4)
    alpha, beta = k.scalar(total), k.scalar(total)
    symbol = k.rng.choice("++++-")

    def initialise(cell: Value) -> None:
        options = [f"{cell} = 0;"]
        if total.real:
            options += [f"{cell} *= {beta};", f"{cell} = {beta} == 0 ? 0 : {beta} * {cell};"]
        k.emit(k.rng.choice(options))

    def term(left: Value, right: Value) -> Value:
        return binary("*", binary("*", alpha, left) if scaled else left, right)

    form = k.rng.choice(["perfect"] * 4 + ["dot"] * 3 + ["cell", "row", "hoisted", "other"])
    if form == "perfect":
        if k.chance(0.5):
            with nest(k, [m, n]) as (i, j):
                initialise(c(i, j))
        with nest(k, [m, n, depth], shuffle=1) as (i, j, p):
            k.emit(_add(c(i, j), term(a(i, p), b(p, j)), m * n * depth, symbol))
    elif form == "dot":
        with nest(k, [m, n], shuffle=0.5) as (i, j):
            dot = k.local(total, c(i, j) if total.real and k.chance(0.3) else 0, "dot")
            with loop(k, 0, depth) as p:
                k.emit(_add(dot, binary("*", a(i, p), b(p, j)), depth, symbol))
            ends = [dot, binary("*", alpha, dot), binary("+", dot, Array(k, total)[j]),
                    binary("+", binary("*", alpha, dot), binary("*", beta, c(i, j)))]
            if not k.checks_flags:
                ends.append(select(f"{dot} > 0", dot, literal(0)))
            k.emit(f"{c(i, j)} = {k.rng.choice(ends)};")
    elif form == "cell":
        with nest(k, [m, n], shuffle=0.5) as (i, j):
            initialise(c(i, j))
            with loop(k, 0, depth) as p:
                k.emit(_add(c(i, j), term(a(i, p), b(p, j)), m * n * depth, symbol))
    elif form == "row":
        with loop(k, 0, m) as i:
            with loop(k, 0, n) as j:
                initialise(c(i, j))
            with nest(k, [depth, n]) as (p, j):
                k.emit(_add(c(i, j), term(a(i, p), b(p, j)), m * n * depth, symbol))
    elif form == "hoisted":
        k.checks_flags = False  # the factor is unused when the inner loop is empty
        with nest(k, [m, depth], jumps=True, shuffle=0.5) as (i, p):
            left = k.local(total if scaled else factor,
                           binary("*", alpha, a(i, p)) if scaled else a(i, p))
            if k.chance(0.3):
                k.emit(f"if ({left} == 0)", "    continue;")
            with loop(k, 0, n) as j:
                k.emit(_add(c(i, j), binary("*", left, b(p, j)), m * n * depth, symbol))
    else:
        k.checks_flags = False
        with nest(k, [m, n, depth], shuffle=1) as (i, j, p):
            _other_semiring(k, c(i, j), a(i, p), b(p, j))


def triangular_product(k: Kernel) -> None:
    """A product over either side of a diagonal, perhaps mirrored."""
    k.watch_flags()
    factor, total = _types(k)
    m, n, depth = k.extents(3)
    side = k.size([max(*both, 0) + 4 for both in zip(m.highest, n.highest)])
    shift = k.rng.choice([0, 0, 1, 1, 3])
    a, b = _matrix(k, factor, side, depth), _matrix(k, factor, depth, side)
    c = _output(k, factor, total, [side, side])
    form = k.rng.choice(["ijk", "ikj", "kij", "dot", "mirrored"])
    upper, swapped = k.chance(0.5), k.chance(0.3)
    with ExitStack() as loops:
        def enter(first: Operand, end: Operand) -> Index:
            return loops.enter_context(loop(k, first, end))
        p = enter(0, depth) if form == "kij" else None
        i = enter(0, m)
        p = enter(0, depth) if form == "ikj" else p
        j = enter(i + shift, n) if upper else enter(k.rng.choice([0, 0, 2]), i + shift)
        if swapped:
            i, j = j, i
        if form in ("dot", "mirrored"):
            dot = k.local(total, 0, "dot")
            with loop(k, 0, depth) as p:
                k.emit(_add(dot, binary("*", a(i, p), b(p, j)), depth))
            k.emit(f"{c(i, j)} = {dot};")
            if form == "mirrored":
                k.emit(f"{c(j, i)} = {dot};")
        else:
            p = enter(0, depth) if p is None else p
            k.emit(_add(c(i, j), binary("*", a(i, p), b(p, j)), m * n * depth))


def _other_semiring(k: Kernel, cell: Value, left: Value, right: Value) -> None:
    """A squared distance, a shortest path or a random body."""
    choice = k.rng.randrange(3)
    if choice == 0:
        difference = k.local(cell.type, binary("-", left, right))
        k.emit(update(cell, "+", binary("*", difference, difference)))
    elif choice == 1:
        path = k.local(cell.type, binary("+", left, right))
        k.emit(f"if ({path} < {cell})", f"    {cell} = {path};")
    else:
        k.emit(update(cell, "+", k.expression(cell.type, left, right)))


def matrix_vector(k: Kernel) -> None:
    """A x, and sometimes the transposed product in the same nest."""
    k.watch_flags()
    factor, total = _types(k)
    rows, columns = k.extents(2, cost=2)
    a = _matrix(k, factor, rows, columns)
    x, y = tensor(k, factor, [columns]), _output(k, factor, total, [rows])
    with nest(k, [rows, columns], shuffle=0.7) as (i, j):
        k.emit(_add(y(i), binary("*", a(i, j), x(j)), rows * columns))
        if k.chance(0.3):
            k.emit(update(tensor(k, total, [columns])(j), "+", binary("*", a(i, j), y(i))))


def convolution(k: Kernel) -> None:
    """One or two dimensions, over channels, with a stride."""
    k.watch_flags()
    factor, total = _types(k)
    filters, *space = k.extents(k.rng.randint(2, 3), cost=12)
    channels, stride = k.small(1, 3, "channels"), k.rng.choice([1, 1, 2])
    window = [k.small(1, 4, "taps") for _ in space]
    image = tensor(k, factor, [channels, *(n * stride + w for n, w in zip(space, window))])
    weights = tensor(k, factor, [filters, channels, *window])
    output = _output(k, factor, total, [filters, *space])
    with nest(k, [filters, *space]) as (f, *at):
        in_memory = k.chance(0.4)
        cell = output(f, *at) if in_memory else k.local(total, 0, "sum")
        with nest(k, [channels, *window]) as (c, *taps):
            pixel = image(c, *(i * stride + tap for i, tap in zip(at, taps)))
            k.emit(update(cell, "+", binary("*", pixel, weights(f, c, *taps))))
        if not in_memory:
            k.assign(output(f, *at), cell)


def triangular(k: Kernel) -> None:
    """Factorisations, substitutions and updates of one triangle."""
    type_ = k.real_type()
    form = k.rng.choice(["lu", "cholesky", "solve", "rank update", "multiply", "paths"])
    n, = k.extents(1, powers=[2 if form == "solve" else 3])
    a, b = tensor(k, type_, [n, n]), tensor(k, type_, [n, n])
    with loop(k, 0, n) as i:
        if form == "lu":
            with loop(k, i + 1, n) as j:
                k.emit(f"{a(j, i)} /= {a(i, i)} * {a(i, i)} + 4;")
                with loop(k, i + 1, n) as p:
                    k.emit(f"{a(j, p)} -= {a(j, i)} * {a(i, p)};")
        elif form == "cholesky":
            with loop(k, 0, i + 1) as j:
                rest = k.local(type_, a(i, j))
                with loop(k, 0, j) as p:
                    k.emit(f"{rest} -= {a(i, p)} * {a(j, p)};")
                k.emit(f"{a(i, j)} = {i} == {j} ? {type_.libm('sqrt')}({rest} + 900)"
                       f" : {rest} / {a(j, j)};")
        elif form == "solve":
            x = tensor(k, type_, [n])
            with loop(k, 0, i) as j:
                k.emit(f"{x(i)} -= {a(i, j)} * {x(j)};")
            k.emit(f"{x(i)} /= {a(i, i)} + 30;")
        elif form == "rank update":
            with (loop(k, 0, i + 1) if k.chance(0.5) else loop(k, i, n)) as j, loop(k, 0, n) as p:
                k.emit(f"{b(i, j)} += {a(i, p)} * {a(j, p)};")
        elif form == "multiply":
            with loop(k, 0, n) as j, loop(k, i + 1, n) as p:
                k.emit(f"{b(i, j)} += {a(p, i)} * {b(p, j)};")
        else:
            with nest(k, [n, n]) as (j, p):
                path = value(f"({type_.libm('fabs')}({a(j, i)} + {a(i, p)}))", type_)
                k.emit(f"{a(j, p)} = {select(compare(k.rng, path, a(j, p)), path, a(j, p))};")
