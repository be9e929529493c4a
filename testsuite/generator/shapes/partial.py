"""Nests that are parallel only in part, or only just not."""
from arrays import Array, index_array, tensor
from indices import Index, between
from kernel import INDEX_TYPES, Kernel
from loops import loop, nest
from shapes.stencils import blend
from values import INTEGERS, Value, binary, compare, literal, update, value


def recurrence(k: Kernel) -> None:
    """An in-place sweep with any neighbours, and statements before and after each row."""
    k.watch_flags()
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=3, margin=4)
    triangle = k.chance(0.25)
    columns = rows if triangle else k.size([max(n, 4) for n in columns.highest])
    table, edge = tensor(k, type_, [rows, columns]), tensor(k, type_, [rows])
    with loop(k, 2, rows - 2) as i:
        extra = [k.local(type_, k.rng.choice([edge(i), table(i, 2), table(i - 1, 3)]))
                 for _ in range(k.chance(0.4))]
        if k.chance(0.4):
            k.emit(f"{table(i, 1)} = {blend(k, type_, [table(i - 1, k.rng.randint(0, 3))])};")
        with loop(k, 2, i if triangle else columns - 2) as j:
            points = [table(i + k.rng.randint(-2, 1), j + k.rng.randint(-2, 2))
                      for _ in range(k.rng.randint(1, 3))]
            points += [table(i, j - 1)] * k.chance(0.7)
            k.emit(f"{table(i, j)} = {blend(k, type_, points + extra)};")
        if k.chance(0.4):
            last = i if triangle else columns - 2
            target = k.rng.choice([edge(i), table(i, last), table(i, 0)])
            k.emit(f"{target} = {blend(k, type_, [table(i, last - 1)])};")


def pivot(k: Kernel) -> None:
    """Every row is updated from one of them, which may be updated too."""
    k.watch_flags()
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=3)
    a = tensor(k, type_, [rows, columns])
    row, column = (k.size([k.rng.randrange(max(n, 1)) for n in each.highest], "pivot").below(each)
                   for each in (rows, columns))
    with nest(k, [rows, columns]) as (i, j):
        points = k.rng.sample([a(row, j), a(i, column), a(row, column)], k.rng.randint(1, 2))
        k.emit(f"{a(i, j)} = {blend(k, type_, [a(i, j), *points])};")


def two_phases(k: Kernel) -> None:
    """Two loops in one, where the second may or may not feed the first."""
    k.watch_flags()
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=4, margin=1)
    a = tensor(k, type_, [rows, columns])
    t, x, y = (tensor(k, type_, [extent]) for extent in (rows, columns, columns))
    with loop(k, 1, rows) as i:
        with loop(k, 0, columns) as j:
            term = k.rng.choice([x(j), x(j), x(j), y(j), a(i - 1, j)])
            k.emit(f"{t(i)} = {blend(k, type_, [t(i), a(i, j), term])};")
        with loop(k, 0, columns) as j:
            target = k.rng.choice([y(j), y(j), a(i, j), t(i - 1)])
            k.emit(f"{target} = {blend(k, type_, [y(j), a(i, j), t(i - k.rng.randint(0, 1))])};")


def ordered_tail(k: Kernel) -> None:
    """Much independent work, which ends in sums, counts, scatters or a search."""
    type_ = k.real_type()
    count, choices = k.extents(2, cost=4, powers=[1, 1])
    if k.chance(0.6):
        count, = k.extents(1, cost=40)
        choices = k.small(1, 9, "choices")
    x, centres = tensor(k, type_, [count]), tensor(k, type_, [choices])
    total, sums = k.local(type_, 0, "sum"), Array(k, type_)
    tally = k.local(INDEX_TYPES[k.index_type], 0, "tally")
    with loop(k, 0, count) as i:
        least, where = k.local(type_, 3, "least"), k.local(INDEX_TYPES[k.index_type], 0, "where")
        with loop(k, 0, choices) as c:
            score = k.local(type_, f"{k.expression(type_, x(i), centres(c))} / 3")
            k.emit(f"if ({score} < {least})", f"    {least} = {score}, {where} = {c};")
            if k.chance(0.2):
                k.emit(update(total, "+", score))
        for _ in range(k.rng.randint(1, 3)):
            if k.chance(0.3):
                k.emit(f"if ({compare(k.rng, k.rng.choice([least, x(i), total]))})")
            k.emit(k.rng.choice([
                update(total, "+", least), f"{tally}++;", f"{tally} = {where};",
                update(sums[between(where.text, 0, choices)], "+", x(i)),
                f"{total} = {total} > {least} ? {total} : {least};",
                f"{k.rng.choice([x, tensor(k, type_, [count])])(i)} = "
                f"{k.rng.choice([least, least, total])};"]))
    k.keep(total, tally)


def search(k: Kernel) -> None:
    """One long search for an extreme, or something that only looks like one."""
    type_ = k.any_type()
    count, = k.extents(1, cost=2)
    a = Array(k, type_, fill="FILL_TIES" if k.chance(0.3) else None)
    best, where = k.local(type_, k.scalar(type_), "best"), k.local(INDEX_TYPES["long"], -1, "where")
    with loop(k, 0, count) as i:
        score = k.local(type_, a[i] if k.chance(0.6) else k.expression(type_, a[i]))
        test = f"{score} {k.rng.choice(['<', '>', '<=', '>='])} {best}"
        k.emit(f"if ({f'!({test})' if k.chance(0.2) else test})",
               f"    {best} = {score}{f', {where} = {i}' * k.chance(0.6)};")
        if k.chance(0.2):
            k.emit(k.rng.choice([f"else {where}++;", f"{where} += 2;", f"else {best} /= 2;"]))
    k.keep(best, where)


def histogram(k: Kernel) -> None:
    """Integer bins with masked subscripts, perhaps read or overwritten on the way."""
    extents = k.extents(k.rng.randint(1, 2), cost=1)
    keys, weights = tensor(k, INTEGERS[1], extents), tensor(k, k.rng.choice(INTEGERS), extents)
    with nest(k, extents) as at:
        for _ in range(k.rng.randint(1, 2)):
            bins, mask = Array(k, k.rng.choice(INTEGERS)), k.rng.choice([3, 15, 255])
            cell = bins[between(f"({keys(*at)} & {mask})", 0, mask + 1)]
            if k.chance(0.2):
                k.emit(f"if ({compare(k.rng, k.rng.choice([weights(*at), weights(*at), cell]))})")
            k.emit(update(cell, k.rng.choice("++++-^"),
                          k.rng.choice([literal(1), literal(1), weights(*at), bins[0]])))


def scratch_spans(k: Kernel) -> None:
    """A scratch row that is filled and read over spans that may not match."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=4, margin=2)
    columns = rows if k.chance(0.3) else columns
    a, output = (tensor(k, type_, [rows, columns]) for _ in range(2))
    array, local = Array(k, type_), k.chance(0.3)
    with loop(k, 0, rows) as i:
        name = k.fresh("scratch")

        def scratch(at: Index) -> Value:
            return value(f"{name}[{at}]", type_) if local else array[at]

        ends = [columns, columns, columns - 1, *[i + 1, rows - i] * (columns is rows)]
        end = k.rng.choice(ends).below(columns + 1)
        if local:
            length = k.rng.choice([f"{columns} > 0 ? {columns} : 1", max(1, *columns.highest)])
            k.emit(f"{type_} {name}[{length}];", f"memset({name}, 0, sizeof {name});")
        first = k.rng.choice([0, 0, 1])
        if first and k.chance(0.7):
            with k.block(f"if ({columns} > 0)"):
                k.emit(f"{scratch(between('0', 0, 1))} = 1;")
        with loop(k, first, end) as j:
            k.assign(scratch(j), a(i, j), *([scratch(j - 1)] if first and k.chance(0.6) else []))
        with loop(k, 0, end if k.chance(0.7) else k.rng.choice(ends).below(columns + 1)) as j:
            k.assign(output(i, j), scratch(j))


def window(k: Kernel) -> None:
    """A long row of pixels under a window whose radius is not known."""
    k.index_type = k.index_type if k.signed else "int"
    k.watch_flags()
    type_ = k.any_type()
    width, = k.extents(1, cost=20)
    radius = k.size([min(max(n, 0), k.rng.choice([0, 1, 3, 60])) for n in width.highest], "radius")
    channels = k.small(1, 3, "channels") if k.chance(0.5) else between("1", 1, 2)
    source, target = Array(k, type_), Array(k, type_)
    edge = k.rng.choice(["clamp", "mirror", "wrap", "skip", "clip", "ends"])
    with nest(k, [width, channels], shuffle=0) as (x, c):
        total = k.local(type_, 0, "sum")
        first, end = radius * -1, radius + 1
        if edge == "clip":
            first = first.named(f"({x} < {radius} ? -{x} : -{radius})")
            end = end.named(f"({width - x} < {end} ? {width - x} : {end})")
        with loop(k, first, end, jumps=True) as tap:
            at = k.local_index(x + tap)
            k.emit({"clamp": f"{at} = {at} < 0 ? 0 : {at} >= {width} ? {width - 1} : {at};",
                    "mirror": f"{at} = {at} < 0 ? -{at} - 1 : {at} >= {width} ? "
                              f"{width * 2 - 1} - {at} : {at};",
                    "wrap": f"{at} = ({at} + {width}) % {width};",
                    "skip": f"if ({at} < 0 || {at} >= {width}) continue;",
                    "ends": f"{at} = {x} == 0 || {x} == {width - 1} ? {x} : {x} + ({tap} > 0);",
                    "clip": ""}[edge])
            k.emit(update(total, "+", source[at.below(width) * channels + c]))
        k.emit(f"{target[x * channels + c]} = {total};")


def checked_gather(k: Kernel) -> None:
    """Rows chosen by an index array, under an assertion about it."""
    type_ = k.any_type()
    count, width = k.extents(2, cost=3)
    bins = k.small(1, 50, "bins")
    chosen = index_array(k, count, bins)
    table, output = tensor(k, type_, [bins, width]), tensor(k, type_, [count, width])
    with loop(k, 0, count) as i:
        k.emit(f"assert({chosen(i)} < {bins});")
        with loop(k, 0, width) as j:
            k.emit(f"{output(i, j)} = {binary('+', table(chosen(i), j), output(i, j))};")
