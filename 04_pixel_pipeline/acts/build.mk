# The ACTS tracking chain. See docs/acts.md.

acts := 04_pixel_pipeline/acts

ACTS_GEOMETRY_OBJECTS := $(call host_objects,$(acts)/geometry/builder.cpp)
# It runs once, for a moment.
$(ACTS_GEOMETRY_OBJECTS): private EXTRA_FLAGS += -O0
