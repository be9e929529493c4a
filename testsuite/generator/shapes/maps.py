"""Nests that compute each output from a few inputs."""
from arrays import Array, tensor
from indices import Index, index
from kernel import Kernel
from loops import loop, nest
from values import INTEGERS, binary, compare, constant, convert, select, update, value


def elementwise(k: Kernel) -> None:
    """A few statements in one to three loops, with conditions and mixed types."""
    k.watch_flags()
    type_ = k.any_type()
    extents = k.extents(k.rng.randint(1, 3), cost=3)
    inputs = [tensor(k, type_ if k.chance(0.8) else k.any_type(), extents)
              for _ in range(k.rng.randint(1, 3))]
    with nest(k, extents, jumps=True) as at:
        for _ in range(k.rng.choice([1, 1, 2, 3])):
            output = tensor(k, type_, extents)
            leaves = [each(*at) for each in k.rng.sample(inputs, k.rng.randint(1, len(inputs)))]
            if k.chance(0.2):
                leaves.append(k.number(k.rng.choice(at)))
            if k.chance(0.3):
                leaves.append(output(*at))
            conditions = [k.flag(), f"{at[0]} <= {at[-1]}", f"({at[0] + at[-1]}) % 2 == 0"]
            if not k.checks_flags:
                conditions += [compare(k.rng, leaves[0], leaves[-1])] * 3
            form = k.rng.choices(["always", "if", "else", "continue"], [6, 2, 1, 1])[0]
            if form == "continue":
                k.emit(f"if ({k.rng.choice(conditions)})", "    continue;")
            if form in ("always", "continue"):
                k.assign(output(*at), *leaves)
            else:
                with k.block(f"if ({k.rng.choice(conditions)})"):
                    k.assign(output(*at), *leaves)
            if form == "else":
                with k.block("else"):
                    k.assign(output(*at), leaves[0])
            inputs.append(output)


def shifted_accesses(k: Kernel) -> None:
    """Statements at any depth that read and write the same arrays at nearby places."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=4)
    arrays = [Array(k, type_) for _ in range(k.rng.randint(1, 3))]
    stride = columns + k.rng.choice([0, 1, 4])
    shifts = [0, 0, 0, 1, 2] + [-1, -2] * k.signed

    def statement(i: Index, j: Index) -> None:
        places = [(i + k.rng.choice(shifts)) * stride + j + k.rng.choice(shifts) for _ in range(4)]
        places += [i, j, i + j, j * 2, columns - j + i if k.signed else j + 3]
        target, *leaves = (k.rng.choice(arrays)[at] for at in k.rng.choices(
            places, [4, 4, 4, 4, 1, 1, 1, 1, 1], k=k.rng.randint(2, 4)))
        k.assign(target, *leaves)

    with loop(k, 0, rows) as i:
        for _ in range(k.rng.randint(1, 2)):
            if k.chance(0.3):
                statement(i, index(0))
            with loop(k, k.rng.choice([0, 1]), columns) as j:
                for _ in range(k.rng.randint(1, 2)):
                    statement(i, j)


def row_pointers(k: Kernel) -> None:
    """An imperfect nest: pointers and an optional bias are set in the outer loops."""
    type_ = k.any_type()
    batch, rows, columns = k.extents(3, cost=2)
    source, target, bias = Array(k, type_), Array(k, type_), Array(k, type_, nullable=True)
    with loop(k, 0, batch) as b, loop(k, 0, rows) as i:
        start = b * rows * columns + i * columns
        inputs, outputs = source.row(start), target.row(start)
        scale = k.local(type_, k.expression(type_, Array(k, type_)[i]))
        with loop(k, 0, columns) as j:
            offset = select(bias.name, bias[k.rng.choice([i, j])], value("0", type_))
            k.assign(outputs(j), inputs(j), scale, offset)


def walking_pointers(k: Kernel) -> None:
    """Pointers that are bumped in one or two loops, instead of subscripts."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=2)
    source, target = Array(k, type_), Array(k, type_)
    step, gap = k.rng.choice([1, 1, 2, 3]), k.rng.choice([0, 0, 1, 5])
    backward = k.chance(0.25)
    with k.block(f"if ({rows} > 0 && {columns} > 0)"):
        k.emit(f"const {type_} *in = {source.pointer(0, rows * (columns * step + gap))};",
               f"{type_} *out = {target.pointer(0, rows * columns)};")
        if backward:
            k.emit(f"out += {rows * columns};")
        with k.block(f"for ({k.index_type} row = 0; row < {rows}; row++, in += {gap})"):
            heads = [f"for ({k.index_type} left = {columns}; left--; in += {step})",
                     f"for (const {type_} *end = in + {columns * step}; in != end; in += {step})"]
            with k.block(k.rng.choice(heads)):
                k.assign(value("*--out" if backward else "*out++", type_), value("in[0]", type_))
        k.emit(f"keep_integer(out - {target.name});")


def decoded_subscripts(k: Kernel) -> None:
    """One flat loop whose counter is taken apart with / and %."""
    type_ = k.any_type()
    extents = k.extents(3, cost=3)
    planes, rows, columns = extents
    source, target = Array(k, type_), tensor(k, type_, extents)
    with k.block(f"if ({planes} > 0 && {rows} > 0 && {columns} > 0)"):
        k.live = [min(each) > 0 for each in zip(*(extent.highest for extent in extents))]
        with loop(k, 0, planes * rows * columns) as flat:
            column = k.local_index(flat % columns)
            row = k.local_index(flat // columns % rows)
            plane = k.local_index(k.rng.choice([flat // columns // rows, flat // (columns * rows)]))
            at = k.rng.choice([flat, (column * rows + row) * planes + plane, flat // 2])
            k.assign(target(plane, row, column), source[at], k.number(row))


def records(k: Kernel) -> None:
    """Arrays of structs, of which only some fields are touched."""
    k.watch_flags()
    type_ = k.any_type()
    fields = list("xyzwq"[:k.rng.randint(2, 5)])
    record = f"struct {k.fresh_global('record')}"
    k.definitions.append(f"{record} {{ {type_} {', '.join(fields)}; }};")
    source, target = (Array(k, type_, private=True, element=record, width=len(fields))
                      for _ in range(2))
    if k.chance(0.3):
        source = target
    pairs = k.chance(0.4)
    extents = k.extents(1 + pairs, cost=len(fields) * 2)
    with nest(k, extents, shuffle=0) as at:
        for name in k.rng.sample(fields, k.rng.randint(1, len(fields))):
            leaves = [value(f"{source[each]}.{k.rng.choice(fields)}", type_) for each in at]
            k.emit(update(value(f"{target[at[0]]}.{name}", type_), k.rng.choice("+-"),
                          k.expression(type_, *leaves)))


def complex_numbers(k: Kernel) -> None:
    """Sums and products of _Complex values."""
    type_ = k.real_type()
    rows, columns = k.extents(2, cost=8)
    a, b, c = (Array(k, type_, private=True, element=f"{type_} _Complex", width=2)
               for _ in range(3))
    with nest(k, [rows, columns]) as (i, j):
        left = a[i * columns + j].text
        left = k.rng.choice([left, f"{type_.libm('conj')}({left})", f"{left} * {k.scalar(type_)}"])
        term = f"{left} {k.rng.choice('**+-')} {b[j]}"
        k.emit(f"{c[i]} += {term};" if k.chance(0.5) else f"{c[i * columns + j]} = {term};")


def table_lookup(k: Kernel) -> None:
    """A constant table, subscripted by masked data or by a short loop."""
    type_, name, size = k.any_type(), k.fresh_global("table"), k.rng.choice([4, 8, 16])
    entries = ", ".join(convert(constant(k.rng, type_), type_).text for _ in range(size))
    k.definitions.append(f"static const {type_} {name}[{size}] = {{{entries}}};")
    extents = k.extents(k.rng.randint(1, 2), cost=size)
    keys, output = tensor(k, k.rng.choice(INTEGERS), extents), tensor(k, type_, extents)
    with nest(k, extents) as at:
        if k.chance(0.5):
            k.assign(output(*at), value(f"{name}[{keys(*at)} & {size - 1}]", type_))
        else:
            with loop(k, 0, size) as q:
                k.emit(update(output(*at), "+",
                              binary("*", value(f"{name}[{q}]", type_), keys(*at))))


def guarded_exceptions(k: Kernel) -> None:
    """Operations that would raise a flag in the lanes that a condition turns off."""
    k.checks_flags = True
    type_ = k.real_type()
    extents = k.extents(k.rng.randint(1, 2), cost=4)
    fill = k.rng.choice(["FILL_TIES", "FILL_SPECIAL", None])
    x, y, z = (tensor(k, type_, extents, fill=fill) for _ in range(3))
    huge = "1e38f" if type_.bits == 32 else "1e308"
    with nest(k, extents) as at:
        a, b = x(*at), y(*at)
        condition, result = k.rng.choice([
            (f"{b} != 0", f"{a} / {b}"),
            (f"{b} == 0", f"{a} / {b}"),
            (f"isgreater({a}, 0)", f"{type_.libm('sqrt')}({a})"),
            (f"isless({type_.libm('fabs')}({a}), 1)", f"{a} * {huge} * 3"),
            (f"isfinite({a})", f"{a} * {b} - {a}"),
            (f"{at[-1]} % 3 == 1", f"{a} / {b}"),
        ])
        k.emit(k.rng.choice([f"if ({condition}) {z(*at)} = {result};",
                             f"{z(*at)} = {condition} ? {result} : {b};"]))
