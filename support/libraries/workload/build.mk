# Builds each workload that names its sources, as $(BUILD)/sim/NAME and $(BUILD)/gpu/NAME.
# The stages' build.mk files, which register them, have been read by now. See docs/profile.md.

harness_objects := $(call host_objects,$(call joined,support/libraries/workload/*.cpp,backend.cpp fit.cpp) \
    support/libraries/workload/fit.cpp) $(CLI_OBJECT)
workload_sources = $($1.sources) $(MEMORY_SOURCES) support/libraries/workload/backend.cpp
small_workloads := $(foreach name,$(WORKLOADS),$(if $($(name).sources),$(name)))

$(foreach name,$(small_workloads),$(call program,sim,sim/$(name))): $(BUILD)/sim/%: \
    $$(call sim_objects,$$(call workload_sources,$$*)) $(harness_objects)
$(foreach name,$(small_workloads),$(call program,gpu,gpu/$(name))): $(BUILD)/gpu/%: \
    $$(call gpu_objects,$$(call workload_sources,$$*)) $(harness_objects)

# What a test needs in order to include workload/tests/simulate.hpp.
SIMULATE_OBJECTS = $(call host_objects,support/libraries/workload/tests/simulate.cpp) $(TRACE_OBJECTS) \
    $(SYSTEM_OBJECTS)

$(call test,sim,workload): $(call joined_object,support/libraries/workload/tests,simulate) \
    $(call sim_objects,support/libraries/workload/backend.cpp) $(harness_objects) $$(SYSTEM_OBJECTS) \
    | $(small_workloads:%=$(BUILD)/sim/%)
