"""Nests that carry a value from one iteration to the next."""
from arrays import Array, tensor
from indices import Index
from kernel import INDEX_TYPES, Kernel
from loops import loop, nest
from values import INT, Value, compare, convert, update, value


def _accumulate(k: Kernel, total: Value, term: Value, symbol: str) -> None:
    if symbol not in "<>":
        k.emit(update(total, symbol, term))
        return
    term = k.local(total.type, convert(term, total.type))
    k.emit(k.rng.choice([f"if ({term} {symbol} {total}) {total} = {term};",
                         f"{total} = {total} {symbol} {term} ? {total} : {term};"]))


def reduction(k: Kernel) -> None:
    """Sums, products, bounds and bit operations along either axis or both."""
    type_ = k.any_type()
    total_type = type_ if k.chance(0.7) else k.any_type()
    symbol = k.rng.choice("++++-*<>" if total_type.real else "++++-*<>&|^")
    rows, columns = k.extents(2, cost=2)
    a, x = tensor(k, type_, [rows, columns]), tensor(k, type_, [columns])
    output = tensor(k, total_type, [rows])
    start = k.rng.choice(["1" if symbol == "*" else "0", k.scalar(total_type).text])

    def step(total: Value, i: Index, j: Index) -> None:
        term = k.expression(total_type, a(i, j), *[x(j)] * k.chance(0.5))
        if k.chance(0.2):
            with k.block(f"if ({compare(k.rng, a(i, j))})"):
                _accumulate(k, total, term, symbol)
        else:
            _accumulate(k, total, term, symbol)

    place = k.rng.choice(["row scalar", "row scalar", "memory", "one scalar", "one cell", "count"])
    if place == "row scalar":
        with loop(k, 0, rows) as i:
            total = k.local(total_type, start)
            with loop(k, 0, columns) as j:
                step(total, i, j)
            k.assign(output(i), total)
    elif place == "memory":
        with nest(k, [rows, columns], shuffle=1) as (i, j):
            step(output(i), i, j)
    elif place == "count":
        count = k.local(INT, 0, "count")
        with nest(k, [rows, columns]) as (i, j):
            k.emit(f"{count} += {compare(k.rng, a(i, j), x(j))};")
        k.keep(count)
    else:
        total = k.local(total_type, start) if place == "one scalar" else Array(k, total_type)[0]
        with nest(k, [rows, columns]) as (i, j):
            step(total, i, j)
        k.keep(total)


def extremum(k: Kernel) -> None:
    """The first or last best element, with its position and a payload."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=2)
    a = tensor(k, type_, [rows, columns], fill="FILL_TIES" if k.chance(0.4) else None)
    payload, position_type = tensor(k, k.any_type(), [columns]), INDEX_TYPES[k.index_type]
    per_row = k.chance(0.7)
    with k.capture() as declarations:
        best = k.local(type_, k.scalar(type_), "best")
        where, extra = k.local(position_type, -1, "where"), k.local(type_, 0, "extra")
    if not per_row:
        k.emit(*declarations)
    with loop(k, 0, rows) as i:
        if per_row:
            k.emit(*declarations)
        with loop(k, 0, columns) as j:
            score = k.local(type_, k.expression(type_, a(i, j)))
            with k.block(f"if ({score} {k.rng.choice(['<', '>', '<=', '>='])} {best})"):
                k.emit(f"{best} = {score};", f"{where} = {j if per_row else i * columns + j};")
                if k.chance(0.5):
                    k.assign(extra, payload(j))
        if per_row:
            for result in (best, where, extra):
                k.emit(f"{Array(k, result.type)[i]} = {result};")
    if not per_row:
        k.keep(best, where, extra)


def scratch_rows(k: Kernel) -> None:
    """A local array or heap row that every outer iteration reuses."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=4)
    a, output = (tensor(k, type_, [rows, columns]) for _ in range(2))
    place = k.rng.choice(["argument", "argument", "stack", "variable length"])
    name = k.fresh("scratch")
    if place == "argument":
        array = Array(k, type_)
        array.reach(0, columns)
        name = array.name
    elif place == "stack":
        k.emit(f"{type_} {name}[{max(1, *columns.highest)}] = {{0}};")
    else:
        k.emit(f"{type_} {name}[{columns} > 0 ? {columns} : 1];",
               f"memset({name}, 0, sizeof {name});")

    def scratch(at: Index) -> Value:
        return value(f"{name}[{at}]", type_)

    with loop(k, 0, rows) as i:
        with loop(k, 0, columns) as j:
            # A conditional or accumulating store makes the row look private when it is not.
            if k.chance(0.15):
                k.emit(f"if ({compare(k.rng, a(i, j))})")
            k.assign(scratch(j), a(i, j), *[scratch(j)] * k.chance(0.15))
        with loop(k, 0, columns) as j:
            k.assign(output(i, j), scratch(j), scratch(columns - 1 - j))
    if k.chance(0.5):
        with k.block(f"if ({columns} > 0)"):
            k.keep(scratch(columns // 2))


def live_out_scalars(k: Kernel) -> None:
    """Counters, last values and running values that are read after the nest."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=3)
    a, output = (tensor(k, type_, [rows, columns]) for _ in range(2))
    last = k.local(type_, k.scalar(type_), "last")
    counter = k.local(INDEX_TYPES[k.index_type], 7, "counter")
    use = k.rng.choice(["last", "conditional", "previous", "running", "position"])
    with nest(k, [rows, columns]) as (i, j):
        if use == "previous":
            k.assign(output(i, j), a(i, j), last)
        if use == "conditional":
            k.emit(f"if ({compare(k.rng, a(i, j))})")
        k.assign(last, a(i, j), *[last] * (use == "running"))
        if use == "position":
            k.assign(output(i, j), last, counter)
        elif use != "previous":
            k.assign(output(i, j), last)
        k.emit(k.rng.choice([f"{counter} = {j};", f"{counter}++;", f"{counter} += 3;"]))
    k.keep(last, counter)
