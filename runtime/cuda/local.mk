# The GPU half of the runtime library.

RUNTIME_DEVICE_SOURCES =
