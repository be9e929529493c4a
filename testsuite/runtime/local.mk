# Tests of the CPU runtime and the loader, on hand-written sites.
