conditions.sim_objects = $(call checked_application,,sim)
conditions.gpu_objects = $(call checked_application,,gpu)
conditions.libs = $(CHECKING_LIBS)
