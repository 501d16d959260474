# The whole service is linked, with the student's managed_block in the place of its own.
managed_pointer_objects = $(filter-out %/managed_block.cpp.o,$(call service_objects,$1))
managed_pointer.sim_objects = $(call managed_pointer_objects,sim)
managed_pointer.gpu_objects = $(call managed_pointer_objects,gpu)
managed_pointer.libs = -ltbb -lfmt
managed_pointer.flags = -Isupport/libraries/service
TIDY_FLAGS += -iquote support/libraries/service
