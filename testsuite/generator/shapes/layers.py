"""The layers of a neural network: windows with padding, and maps that feed one another."""
from contextlib import ExitStack
from typing import Sequence

from arrays import Tensor, tensor
from indices import Index
from kernel import Kernel
from loops import loop, nest
from values import Type, Value, binary, update, value


def _image(k: Kernel, type_: Type, planes: Index, sides: Sequence[Index]) -> Tensor:
    """Channels first or last."""
    if k.chance(0.6):
        return tensor(k, type_, [planes, *sides])
    last = tensor(k, type_, [*sides, planes])
    return lambda plane, *at: last(*at, plane)


def _inside(k: Kernel, at: Sequence[Index], sides: Sequence[Index], pad: Index) -> str:
    """`at` has not yet had the padding taken off."""
    if k.index_type == "int" and k.chance(0.2):
        return " && ".join(f"(unsigned)({i - pad}) < (unsigned){n}" for i, n in zip(at, sides))
    if not k.signed and k.chance(0.5):
        return " && ".join(f"{i - pad} < {n}" for i, n in zip(at, sides))
    return " && ".join(f"{i} >= {pad} && {i - pad} < {n}" for i, n in zip(at, sides))


def layer(k: Kernel) -> None:
    """A dense, depthwise or transposed convolution, or a pooling; with bias and activation."""
    k.watch_flags()
    type_, kind = k.real_type(), k.rng.choice(["dense", "dense", "depthwise", "pooling", "scatter"])
    filters, *space = k.extents(k.rng.randint(2, 3), cost=16)
    channels = k.small(1, 3, "channels") if kind in ("dense", "scatter") else filters
    stride = k.small(1, 3, "stride") if k.chance(0.6) else k.rng.randint(1, 2)
    pad, window = k.small(0, 2, "pad"), [k.small(1, 4, "taps") for _ in space]
    sides = [k.size([max(1, most + k.rng.randint(-3, 2)) for most in (n * stride).highest], "side")
             for n in space]
    scatters, padded = kind == "scatter", k.chance(0.7)
    if not padded:
        sides = [n * stride + taps for n, taps in zip(space, window)]
    image = _image(k, type_, channels, space if scatters else sides)
    output = _image(k, type_, filters, sides if scatters else space)
    weights = tensor(k, type_, [filters, channels, *window] if channels is not filters
                     else [filters, *window])
    bias = tensor(k, type_, [filters])

    def step(total: Value, f: Index, at: Sequence[Index], taps: Sequence[Index]) -> None:
        plane = f if channels is filters else taps[0]
        moved = [i * stride + tap for i, tap in zip(at, taps[-len(at):])]
        test = _inside(k, moved, sides, pad) if padded else "1"
        moved = [(i - pad).below(n) if padded else i for i, n in zip(moved, sides)]
        pixel = image(plane, *(at if scatters else moved))
        total = output(f, *moved) if scatters else total
        if padded and not scatters and k.chance(0.25):
            pixel, test = k.local(type_, f"{test} ? {pixel} : 0", "pixel"), "1"
        with k.block(f"if ({test})"):
            if kind == "pooling":
                k.emit(f"{total} = {pixel} > {total} ? {pixel} : {total};")
            else:
                k.emit(update(total, "+", binary("*", pixel, weights(f, *taps))))

    steps = window if channels is filters else [channels, *window]
    if not scatters and k.chance(0.6):
        with nest(k, [filters, *space]) as (f, *at):
            total = k.local(type_, bias(f), "sum") if k.chance(0.7) else output(f, *at)
            if k.chance(0.5):
                k.emit(f"{total} = {bias(f)};")
            with nest(k, steps) as taps:
                step(total, f, at, taps)
            k.assign(output(f, *at), total)
        return
    with loop(k, 0, filters) as f:
        if not scatters and k.chance(0.5):
            with nest(k, space) as at:
                k.emit(f"{output(f, *at)} = {bias(f)};")
        with nest(k, [*steps, *space], shuffle=0.7) as both:
            at = both[len(steps):]
            step(value("0", type_) if scatters else output(f, *at), f, at, both[:len(steps)])
        if not scatters and k.chance(0.5):
            with nest(k, space) as at:
                k.assign(output(f, *at), output(f, *at))


def linked_maps(k: Kernel) -> None:
    """Maps over a row that pass it on, in place or through a block from the heap."""
    type_ = k.any_type()
    rows, columns = k.extents(2, cost=3)
    source, other, output = (tensor(k, type_, [rows, columns]) for _ in range(3))
    with loop(k, 0, rows) as i, ExitStack() as stack:
        name, heap = k.fresh("block"), k.chance(0.6)
        if heap:
            stack.enter_context(k.block(f"if ({columns} > 0)"))
            k.emit(f"{type_} *{name} = calloc({columns}, sizeof *{name});")
            if k.chance(0.5):
                k.emit(f"if (!{name})", "    abort();")

        def link(j: Index) -> Value:
            return value(f"{name}[{j}]", type_) if heap else output(i, j)
        with loop(k, 0, columns) as j:
            k.assign(link(j), source(i, j))
        for _ in range(k.rng.randint(0, 1)):
            with loop(k, 0, columns) as j:
                k.assign(link(j), link(j), other(i, j))
        with loop(k, 0, columns) as j:
            k.assign(k.rng.choice([output, source])(i, j), link(j), other(i, j))
        if heap:
            k.emit(f"free({name});")
