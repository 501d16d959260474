indexed_geometry.sim_objects = $(ACTS_GEOMETRY_OBJECTS) \
    $(call host_objects,04_pixel_pipeline/13_indexed_geometry/checker/original.cpp)
indexed_geometry.gpu_objects = $(indexed_geometry.sim_objects)
$(call host_objects,04_pixel_pipeline/13_indexed_geometry/checker/original.cpp): private EXTRA_FLAGS += -O0
