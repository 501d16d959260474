kalman_fit.sim_objects = $(ACTS_HOST_OBJECTS)
kalman_fit.gpu_objects = $(ACTS_HOST_OBJECTS)
