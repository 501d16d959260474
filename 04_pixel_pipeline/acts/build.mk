# The ACTS tracking chain. See docs/acts.md.

acts := 04_pixel_pipeline/acts

ACTS_GEOMETRY_OBJECTS := $(call host_objects,$(acts)/geometry/builder.cpp)
ACTS_EVENT_OBJECTS := $(call host_objects,$(acts)/events.cpp)
ACTS_HOST_OBJECTS := $(ACTS_GEOMETRY_OBJECTS) $(ACTS_EVENT_OBJECTS) \
    $(call host_objects,$(acts)/serial_search.cpp $(acts)/serial_tracks.cpp)
acts_device_sources := $(call joined,$(acts)/kernels/*.cu) $(acts)/device_chain.cpp

# Only the arithmetic is worth optimising: every first profile waits for all this to be built.
acts_drivers := $(wildcard 04_pixel_pipeline/1[4-7]_*/checker/driver.cpp)
$(ACTS_GEOMETRY_OBJECTS) $(ACTS_EVENT_OBJECTS) \
    $(call sim_objects,$(acts)/device_chain.cpp $(wildcard $(acts)/programs/*.cpp) $(acts_drivers)): \
    private EXTRA_FLAGS += -O0
# The benchmark's rival gets the compiler's best.
$(call host_objects,$(acts)/serial_search.cpp): private EXTRA_FLAGS += -O3

# --- The workload ---

WORKLOADS += acts_chain
acts_chain.stage := 04
acts_chain.sources := $(acts)/programs/chain.cpp $(acts_device_sources)
acts_chain.sim_arguments := --batches 2 --tracks 500 --shrink auto --warmup 0 --trials 1
acts_chain.gpu_arguments := --batches 4 --events 8 --shrink auto --trials 5
$(BUILD)/sim/acts_chain $(BUILD)/gpu/acts_chain: $(ACTS_HOST_OBJECTS)

# --- The benchmark ---

# $(call acts_program,SOURCES,sim or gpu)
acts_program = $(call $2_objects,$1 $(acts_device_sources) $(MEMORY_SOURCES)) $(ACTS_HOST_OBJECTS)
acts_benchmark_sources := $(acts)/programs/benchmark.cpp support/libraries/workload/backend.cpp

$(call program,sim,sim/acts_benchmark): $$(call acts_program,$(acts_benchmark_sources),sim) $$(harness_objects)
$(call program,gpu,gpu/acts_benchmark): $$(call acts_program,$(acts_benchmark_sources),gpu) $$(harness_objects)

.PHONY: bench-acts
bench-acts: $(BUILD)/gpu/acts_benchmark ## time ACTS's propagation and seeding on the GPU against one CPU core
	@$(launch) $<

# --- The tests ---

acts_quick_tests := $(acts)/tests/chain_test.cpp
acts_slow_tests = $(acts)/tests/tracking_test.cpp $(acts)/tests/propagation_test.cu $(CONTAINER_SOURCES)
acts_judges := $(call host_objects,$(acts)/tests/judges.cpp)

$(call test,sim,04_acts_chain): $$(call acts_program,$(acts_quick_tests),sim)
$(call full_test,sim,04_acts_physics): $$(call acts_program,$$(acts_slow_tests),sim) $(acts_judges)
$(call gpu_test,04_acts_gpu): $$(call acts_program,$(acts_quick_tests) $$(acts_slow_tests),gpu) $(acts_judges)
