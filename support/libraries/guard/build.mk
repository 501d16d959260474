# The guard itself is part of LINK_GPU, in support/make/compile.mk. These are its tests.

guard_tests := support/libraries/guard/tests
guard_probes := $(foreach name,probe probe_per_thread probe_on_fake,$(call program,gpu,gpu/guard/$(name)))
per_thread_probe := $(call gpu_objects,$(guard_tests)/probe_per_thread)

$(per_thread_probe): $(guard_tests)/probe.cpp $(BUILD)/settings/gpu
	$(call step,nvcc,$<) $(NVCC) $(gpu_flags) --default-stream per-thread -c $< -o $(partial) && $(publish)

$(BUILD)/gpu/guard/probe $(BUILD)/gpu/guard/probe_on_fake: $(call gpu_objects,$(guard_tests)/probe.cpp)
$(BUILD)/gpu/guard/probe_per_thread: $(per_thread_probe)
$(BUILD)/gpu/guard/probe_on_fake: $(call host_objects,$(guard_tests)/fake_runtime.cpp)
$(BUILD)/gpu/guard/probe_on_fake: private LIBS += -cudart none --no-device-link

$(call full_test,host,guard): $(call host_objects,$(guard_tests)/guard_test.cpp) $$(SYSTEM_OBJECTS) \
    | $(if $(HAVE_NVCC),$(guard_probes) $(call gpu_objects,$(guard_tests)/managed_variable.cu))
