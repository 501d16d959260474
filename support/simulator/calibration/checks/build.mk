timed_folder := support/simulator/calibration/checks
timed_sources := $(wildcard $(timed_folder)/*.cu)

$(call program,sim,sim/timed_cases): $(call sim_objects,$(timed_sources))
$(call program,gpu,gpu/timed_cases): $(call gpu_objects,$(timed_sources))

$(call full_test,host,timed_cases): $(call host_objects,$(timed_folder)/tests/timed_cases_test.cpp) \
    $$(SYSTEM_OBJECTS) | $(BUILD)/sim/timed_cases
