# These make CUDA calls, so a program links them as $(call sim_objects,...) or gpu_objects.
MEMORY_SOURCES := $(wildcard support/memory/*.cpp)
