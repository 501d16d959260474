probe_sources := $(wildcard support/simulator/conformance/*.cu)
recorded_answers := support/simulator/conformance/recording.txt

# Compiling these takes far longer than running them.
$(call sim_objects,$(probe_sources)): private EXTRA_FLAGS += -O0

$(call program,sim,sim/probes): $(call sim_objects,$(probe_sources))
$(call program,gpu,gpu/probes): $(call gpu_objects,$(probe_sources))

.PHONY: conformance
conformance: $(BUILD)/gpu/probes ## record this GPU's answers to the simulator's probes, and compare them with the kept ones
	@$(launch) support/simulator/conformance/record.sh $< $(BUILD)/conformance.txt '$(nvcc_version)' $(recorded_answers)
