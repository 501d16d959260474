$(call program,gpu,gpu/copy_bandwidth): $$(call gpu_objects,$(pixeltrack)/bench/copy_bandwidth.cpp $$(MEMORY_SOURCES))

.PHONY: bench
bench: ## measure pixeltrack's speed on the CPU and the GPU, and the small kernels' bandwidth; then list these

ifneq ($(filter bench,$(MAKECMDGOALS)),)
ifeq ($(BACKEND),sim)
$(error The simulator has no speed worth measuring here. Use BACKEND=auto, cpu or gpu, or make bench-sim)
endif
bench_backends := $(if $(filter auto,$(BACKEND)),cpu $(if $(gpu_usable),gpu),$(BACKEND))

bench: $(bench_backends:%=$(BUILD)/%/pixeltrack) $$(pixeltrack.inputs) \
    $(if $(filter gpu,$(bench_backends)),$(addprefix $(BUILD)/gpu/,copy_bandwidth scale_vector jacobi))
	@$(if $(filter auto,$(BACKEND)),$(if $(gpu_usable),,echo "Skipping the GPU: $(gpu_detail)"))
	@$(pixeltrack)/bench/bench.sh $(BUILD) $(data_folder) $(bench_backends)
	@echo && support/make/help.sh bench $(makefiles)
endif
