# The part of the libraries that is in the runtime.
library_runtime := $(call host_objects,$(wildcard support/simulator/libraries/runtime/*.cpp))
$(library_runtime): EXTRA_FLAGS := -I$(simulator_include)
$(SIM_RUNTIME): $(library_runtime)

# Probes of the libraries' results. They are built as those of conformance/ are.
library_probes := support/simulator/conformance/main.cu $(wildcard support/simulator/libraries/probes/*.c[pu]*)
library_probes := $(filter-out %.cuh,$(library_probes))
library_recording := support/simulator/libraries/recording.txt

# Compiling these takes far longer than running them.
$(call sim_objects,$(filter-out %/main.cu,$(library_probes))): private EXTRA_FLAGS += -O0
$(call program,sim,sim/library-probes): $(call sim_objects,$(library_probes))

$(call full_test,host,simulator-libraries): $(call host_objects,support/simulator/libraries/test.cpp) \
    $$(SYSTEM_OBJECTS) | $(BUILD)/sim/library-probes

# Not among gpu-programs, since a toolkit may come without these libraries.
$(BUILD)/gpu/library-probes: private LIBS += -lcublas -lcurand -lcusparse -lnvrtc -lcuda
$(BUILD)/gpu/library-probes: $(call gpu_objects,$(library_probes)) $(LINK_GPU)
	$(link_gpu)

.PHONY: library-conformance
library-conformance: $(BUILD)/gpu/library-probes
	@$(launch) support/simulator/conformance/record.sh $< $(BUILD)/libraries.txt '$(nvcc_version)' $(library_recording)
