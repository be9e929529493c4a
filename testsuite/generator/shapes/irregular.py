"""Nests whose subscripts or ends depend on data."""
from arrays import Array, index_array, tensor
from indices import between
from kernel import INDEX_TYPES, Kernel
from loops import loop, nest
from values import INTEGERS, binary, compare, literal, update


def sparse_rows(k: Kernel) -> None:
    """A product with a matrix in compressed rows, or with its transpose."""
    type_ = k.any_type()
    rows, = k.extents(1, cost=20)
    entries = k.size([max(n, 0) * k.rng.randint(1, 8) for n in rows.highest], "entries")
    starts = index_array(k, rows + 1, entries + 1, ascending=True)
    columns = index_array(k, entries, rows)
    a, x, y = (Array(k, type_) for _ in range(3))
    transposed = k.chance(0.25)
    with loop(k, 0, rows) as i:
        total = k.local(type_, 0, "sum")
        with loop(k, starts(i), starts(i + 1)) as p:
            if transposed:
                k.emit(update(y[columns(p)], "+", binary("*", a[p], x[i])))
            else:
                k.emit(update(total, "+", binary("*", a[p], x[columns(p)])))
        if not transposed:
            k.assign(y[i], total)


def gather_scatter(k: Kernel) -> None:
    """Gathers, scatters and histograms, of elements or whole rows, with repeated indices."""
    type_ = k.any_type()
    by_row = k.chance(0.4)
    count, *width = k.extents(1 + by_row, cost=3)
    bins = k.size([k.rng.choice([1, 7, 200, max(n, 1)]) for n in count.highest], "bins")
    dense = tensor(k, type_, [count, *width])
    form = k.rng.choice(["gather", "gather", "scatter", "add", "add", "bytes", "compact"])
    if form == "bytes":
        keys, counts = Array(k, INTEGERS[1]), Array(k, k.rng.choice(INTEGERS[2:]))
        with loop(k, 0, count) as i:
            k.emit(update(counts[between(keys[i].text, 0, 256)], "+", literal(1)))
        return
    if form == "compact":
        used, kept = k.local(INDEX_TYPES[k.index_type], 0, "used"), Array(k, type_)
        with nest(k, [count, *width]) as at:
            slot = between(f"{used}++", 0, count * width[0] if by_row else count)
            k.emit(f"if ({compare(k.rng, dense(*at))})", f"    {kept[slot]} = {dense(*at)};")
        k.keep(used)
        return
    chosen, sparse = index_array(k, count, bins), tensor(k, type_, [bins, *width])
    with nest(k, [count, *width]) as (i, *j):
        if form == "gather":
            k.assign(dense(i, *j), sparse(chosen(i), *j))
        elif form == "scatter":
            k.assign(sparse(chosen(i), *j), dense(i, *j))
        else:
            k.emit(update(sparse(chosen(i), *j), "+", k.expression(type_, dense(i, *j))))


def wrapping_subscripts(k: Kernel) -> None:
    """A subscript in a narrow or masked counter, so that distant iterations meet."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=3)
    source, target = tensor(k, type_, [rows, columns]), Array(k, type_)
    with nest(k, [rows, columns]) as (i, j):
        flat = (k.rng.choice([i * columns + j, i + j, j]) + k.rng.choice([0, 250, 65530])).operand()
        text, limit = k.rng.choice([(f"(uint8_t){flat}", 256), (f"(uint16_t){flat}", 65536),
                                    (f"({flat} & 1023)", 1024),
                                    (f"((unsigned){flat} + 4294967290u) % 4099", 4099)])
        cell = target[between(text, 0, limit)]
        k.assign(cell, cell, source(i, j))


def early_exit(k: Kernel) -> None:
    """A nest that is left part-way, with stores before and after the test."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=3)
    a, before, after = (tensor(k, type_, [rows, columns]) for _ in range(3))
    stop = k.local(INDEX_TYPES[k.index_type], -1, "stop")
    leave = k.rng.choice(["break;", "goto done;", "return;", "keep_memory(); return;"])
    with nest(k, [rows, columns], jumps=True) as (i, j):
        if k.chance(0.7):
            k.assign(before(i, j), a(i, j))
        rare = [f"{a(i, j)} > 1.999", f"!({a(i, j)} < 1e30)"] if type_.real else [
            f"{a(i, j)} == 100 && {j} % 16 == 5", f"{a(i, j)} == ({type_}){type_.high}u"]
        late = f"{i * 3} > {rows * 2} && {j * 2} > {columns}"
        with k.block(f"if ({k.rng.choice([*rare, late, compare(k.rng, a(i, j))])})"):
            k.emit(f"{stop} = {i * columns + j};", leave)
        if k.chance(0.7):
            k.assign(after(i, j), a(i, j))
    if leave.startswith("goto"):
        k.emit("done:")
    k.keep(stop)
