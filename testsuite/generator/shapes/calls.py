"""Nests that call libm, the C library or helpers of their own."""
from arrays import Array, tensor
from kernel import Kernel
from loops import loop, nest
from values import binary, expression, update, value

# With the harness's data, most of these set errno for some arguments.
UNARY = ["sqrt", "sqrt", "sqrt", "exp", "exp", "log", "sin", "cos", "tanh", "acos", "erf", "floor",
         "ceil", "rint", "round", "trunc"]
BINARY = ["pow", "fmod", "atan2", "hypot", "fmin", "fmax"]


def libm(k: Kernel) -> None:
    """Calls whose last failure decides errno."""
    k.watch_flags()
    type_ = k.real_type()
    extents = k.extents(k.rng.randint(1, 2), cost=20)
    x, y = tensor(k, type_, extents), tensor(k, type_, extents)
    with nest(k, extents) as at:
        for _ in range(k.rng.randint(1, 2)):
            name = k.rng.choice(UNARY + BINARY + ["fma"])
            arguments = [k.expression(type_, x(*at)).text]
            if k.chance(0.3):
                arguments = [f"{arguments[0]} * {k.rng.choice(['700', '0.1'])}"]
            arguments += [y(*at).text] * (name in BINARY) + [y(*at).text, "1"] * (name == "fma")
            call = f"{type_.libm(name)}({', '.join(arguments)})"
            if name in ("fmin", "fmax"):
                call = f"({call} + 1)"  # which zero they return is not specified
            if name in UNARY[-5:]:
                k.checks_flags = False  # GCC's inline roundings compare, and libm's do not
            if k.chance(0.25):
                k.emit(f"if ({at[-1]} % 4 != 3)")
            k.assign(tensor(k, type_, extents)(*at), value(call, type_))


def softmax(k: Kernel) -> None:
    """Three passes over each row: its maximum, a sum of exponentials, and a division."""
    type_ = k.real_type()
    rows, columns = k.extents(2, cost=20)
    x, y = (tensor(k, type_, [rows, columns]) for _ in range(2))
    with loop(k, 0, rows) as i:
        top, total = k.local(type_, "-INFINITY", "top"), k.local(type_, 0, "sum")
        with loop(k, 0, columns) as j:
            k.emit(f"if ({x(i, j)} > {top})", f"    {top} = {x(i, j)};")
        with loop(k, 0, columns) as j:
            k.emit(f"{y(i, j)} = {type_.libm('exp')}({x(i, j)} - {top});", f"{total} += {y(i, j)};")
        with loop(k, 0, columns) as j:
            k.emit(f"{y(i, j)} /= {total};")


def helpers(k: Kernel) -> None:
    """Helpers with loops of their own, or with struct arguments and results."""
    type_ = k.any_type()
    rows, others, columns = k.extents(3, cost=2)
    a, b, c = (Array(k, type_) for _ in range(3))
    x, y = value("x[at]", type_), value("y[at]", type_)
    head = f"for ({k.index_type} at = 0; at < count; at++)"
    form = k.rng.choice(["dot", "axpy", "scalar", "struct"])
    with nest(k, [rows, others]) as (i, j):
        if form == "dot":
            step = update(value("sum", type_), "+", expression(k.rng, type_, [x, y]))
            name = k.helper(type_, f"const {type_} *x, const {type_} *y, {k.index_type} count",
                            [f"{type_} sum = 0;", head, "    " + step, "return sum;"])
            k.emit(f"{c[i * others + j]} = {name}({a.pointer(i * columns, columns)}, "
                   f"{b.pointer(j * columns, columns)}, {columns});")
        elif form == "axpy":
            step = update(y, "+", binary("*", value("scale", type_), x))
            name = k.helper(
                "void", f"{type_} *y, const {type_} *x, {type_} scale, {k.index_type} count",
                [head, "    " + step])
            k.emit(f"{name}({c.pointer(i * columns, columns)}, {b.pointer(j * columns, columns)}, "
                   f"{a[i * others + j]}, {columns});")
        elif form == "scalar":
            u, v = value("u", type_), value("v", type_)
            name = k.helper(type_, f"{type_} u, {type_} v", [
                "if (u < v)", f"    return {expression(k.rng, type_, [v, u])};",
                f"return {expression(k.rng, type_, [u, v])};"])
            with loop(k, 0, columns) as p:
                k.emit(f"{c[(i * others + j) * columns + p]} = "
                       f"{name}({a[i * columns + p]}, {b[j * columns + p]});")
        else:
            pair = f"struct {k.fresh_global('pair')}"
            k.definitions.append(f"{pair} {{ {type_} u, v; }};")
            fields = [value("in.u", type_), value("in.v", type_)]
            results = ", ".join(expression(k.rng, type_, fields).text for _ in fields)
            name = k.helper(pair, f"{pair} in", [f"return ({pair}){{{results}}};"])
            with loop(k, 0, columns) as p:
                k.emit(f"{pair} out = {name}(({pair}){{{a[i * columns + p]}, {b[j]}}});")
                k.assign(c[(i * others + j) * columns + p],
                         value("out.u", type_), value("out.v", type_))


def memory_calls(k: Kernel) -> None:
    """memset, memcpy, memmove and assert among the statements of a nest."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=3)
    call = k.rng.choice(["memset", "memcpy", "memmove"])
    source, target = Array(k, type_, private=call == "memcpy"), Array(k, type_)
    with loop(k, 0, rows) as i:
        with k.block(f"if ({columns} > 0)"):
            second = "0" if call == "memset" else source.pointer(i * columns, columns)
            k.emit(f"{call}({target.pointer(i * columns, columns)}, {second}, "
                   f"{columns} * sizeof({type_}));")
        with loop(k, 0, columns) as j:
            at = i * columns + j
            if k.chance(0.5):
                k.emit(f"assert({at} < {rows * columns});")
            k.emit(update(target[at], "+", k.expression(type_, source[at])))
