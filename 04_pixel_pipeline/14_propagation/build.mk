propagation.sim_objects = $(ACTS_GEOMETRY_OBJECTS) $(ACTS_EVENT_OBJECTS)
propagation.gpu_objects = $(propagation.sim_objects)
