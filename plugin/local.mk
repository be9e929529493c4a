module_PROGRAMS += sdfg.so
sdfg_so_SOURCES = \
	plugin/arguments.c plugin/arguments.h \
	plugin/emitter.cc plugin/emitter.h \
	plugin/fusion.cc plugin/gcc.h plugin/helpers.cc plugin/install.cc \
	plugin/lift.cc plugin/lift-calls.cc plugin/lift-complex.cc plugin/lift-objects.cc \
	plugin/lift-values.cc plugin/lifter.h \
	plugin/loader.cc plugin/loader.h \
	plugin/lower.cc plugin/lower.h \
	plugin/names.cc plugin/pass.cc plugin/region.cc plugin/region.h
sdfg_so_LDFLAGS = -shared
sdfg_so_LDADD = libsdfg.a $(CORE_LIBS)

# GCC's headers define the macros that configure passes to everything else.
DEFS =
AM_CXXFLAGS = -isystem $(GCC_PLUGIN_DIR)/include -fPIC -fno-rtti -fno-exceptions -Wall -Wextra
