libsdfg_a_SOURCES += \
	offload/offload.c \
	offload/offload.h \
	offload/source.c \
	offload/source.h \
	offload/transfers.c \
	offload/transfers.h
