# These make CUDA calls. A program links them with $(MEMORY_SOURCES), as sim_objects or gpu_objects.
CONTAINER_SOURCES := $(call joined,support/libraries/containers/*.cpp)
container_objects = $(call $1_objects,$(CONTAINER_SOURCES) $(MEMORY_SOURCES))

container_tests := $(addprefix support/libraries/containers/tests/,containers_test.cpp kernels.cu)
# Under the simulator, compiling these takes far longer than running them.
$(call sim_objects,support/libraries/containers/%): private EXTRA_FLAGS += -O0
$(call test,sim,containers): $(call sim_objects,$(container_tests)) $$(call container_objects,sim)
$(call gpu_test,containers_gpu): $(call gpu_objects,$(container_tests)) $$(call container_objects,gpu)
