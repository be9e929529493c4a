"""The shapes of loop nest that the generator writes, and how often."""
from typing import Callable, NamedTuple

from kernel import Kernel
from shapes import calls, irregular, layers, maps, partial, products, reductions, stencils


class Shape(NamedTuple):
    write: Callable[[Kernel], None]
    weight: int


SHAPES = {write.__name__.replace("_", "-"): Shape(write, weight) for write, weight in [
    (maps.elementwise, 8),
    (maps.shifted_accesses, 5),
    (maps.row_pointers, 3),
    (maps.walking_pointers, 2),
    (maps.decoded_subscripts, 2),
    (maps.records, 2),
    (maps.complex_numbers, 1),
    (maps.table_lookup, 1),
    (maps.guarded_exceptions, 2),
    (reductions.reduction, 6),
    (reductions.extremum, 3),
    (reductions.scratch_rows, 3),
    (reductions.live_out_scalars, 3),
    (products.matrix_product, 8),
    (products.matrix_vector, 2),
    (products.convolution, 3),
    (products.triangular, 3),
    (products.triangular_product, 2),
    (layers.layer, 6),
    (layers.linked_maps, 3),
    (stencils.stencil, 5),
    (stencils.boundaries, 4),
    (stencils.time_loop, 4),
    (stencils.wavefront, 2),
    (irregular.sparse_rows, 2),
    (irregular.gather_scatter, 3),
    (irregular.wrapping_subscripts, 1),
    (irregular.early_exit, 3),
    (partial.recurrence, 5),
    (partial.pivot, 2),
    (partial.two_phases, 2),
    (partial.ordered_tail, 4),
    (partial.search, 2),
    (partial.histogram, 2),
    (partial.scratch_spans, 4),
    (partial.window, 4),
    (partial.checked_gather, 1),
    (calls.libm, 3),
    (calls.softmax, 1),
    (calls.helpers, 3),
    (calls.memory_calls, 2),
]}
