seeding.sim_objects = $(ACTS_HOST_OBJECTS)
seeding.gpu_objects = $(ACTS_HOST_OBJECTS)
