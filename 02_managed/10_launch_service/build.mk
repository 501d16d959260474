launch_service.sim_objects = $(WORKER_OBJECTS)
launch_service.gpu_objects = $(WORKER_OBJECTS)
launch_service.libs = -ltbb

# The futures' templates compile much faster unoptimised.
launch_service.flags = -Xcompiler -O0
$(call sim_objects,02_managed/10_launch_service/checker/driver.cpp): private EXTRA_FLAGS += -O0
