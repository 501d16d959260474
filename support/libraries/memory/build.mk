# These make CUDA calls, so a program links them as $(call sim_objects,...) or gpu_objects.
MEMORY_SOURCES := $(call joined,support/libraries/memory/*.cpp)

memory_tests := support/libraries/memory/tests
$(call program,sim,sim/memory/probe): $(call sim_objects,$(memory_tests)/probe.cu $(MEMORY_SOURCES))
$(call program,gpu,gpu/memory/probe): $(call gpu_objects,$(memory_tests)/probe.cu $(MEMORY_SOURCES))

$(call test,sim,memory): $(call host_objects,$(memory_tests)/traffic_test.cpp) $$(SIMULATE_OBJECTS) \
    $(call sim_objects,$(memory_tests)/buffer_test.cpp $(memory_tests)/pool_test.cpp $(MEMORY_SOURCES)) \
    | $(BUILD)/sim/memory/probe
