probe_sources := $(wildcard support/simulator/conformance/*.cu)
recorded_answers := support/simulator/conformance/recording.txt

# Compiling these takes far longer than running them.
$(call sim_objects,$(probe_sources)): private EXTRA_FLAGS += -O0

$(BUILD)/sim/probes: $(call sim_objects,$(probe_sources)) $(LINK_SIM)
	$(link_sim)

$(BUILD)/gpu/probes: $(call gpu_objects,$(probe_sources)) $(LINK_GPU)
	$(link_gpu)
gpu-programs: $(BUILD)/gpu/probes

.PHONY: conformance
conformance: $(BUILD)/gpu/probes ## record this GPU's answers to the simulator's probes, and compare them with the kept ones
	@$(launch) support/simulator/conformance/record.sh $< $(BUILD)/conformance.txt '$(nvcc_version)' $(recorded_answers)
