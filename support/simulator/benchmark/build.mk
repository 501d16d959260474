simulator_benchmark := $(call program,sim,sim/simulator_benchmark)
$(simulator_benchmark): $(call sim_objects,support/simulator/benchmark/benchmark.cu) \
    $(call host_objects,support/simulator/benchmark/stencil.cpp)

.PHONY: bench-sim
bench-sim: $(simulator_benchmark) $(BUILD)/sim/pixeltrack $$(if $$(DATA),,$$(BUILTIN_DATA)/raw.bin) ## measure the simulator's own time and memory; needs 3 GiB
	@echo "Measured on this machine: processor time, and peak memory"
	@$< stencil 16 && $< stencil 160 && $< array 128 && $< array 1280 && $< locals 8 && $< product 1024
	@for variant in explicit managed prefetch advise prefetch_advise; do \
	    report=$$($(BUILD)/sim/pixeltrack --data '$(or $(DATA),$(BUILTIN_DATA))' --maxEvents 1 \
	        --memory $$variant) || exit; \
	    printf 'pixel event, %-18s %7.3f s\n' $$variant \
	        $$(echo "$$report" | sed -n 's/^Processed 1 events in \([^ ]*\).*/\1/p'); \
	done
