# `make profile`: chooses the runs, builds only their programs, and hands the list to the tool.
# The workloads register themselves in the stages' build.mk files. See docs/profile.md.

PROFILE_TOOL := $(BUILD)/bin/profile
report_objects := $(call host_objects,$(addprefix support/report/,csv.cpp runner.cpp table.cpp))

$(PROFILE_TOOL): $(call host_objects,support/report/main.cpp) $(report_objects) \
    $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

TESTS += $(BUILD)/tests/report
$(BUILD)/tests/report: $(call host_objects,$(wildcard support/report/tests/*.cpp)) \
    $(report_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST) | $(PROFILE_TOOL)
	$(link_host)

# --- Choosing the runs ---

all_variants := explicit managed prefetch advise prefetch_advise
#: VARIANTS=a,b | only these of explicit, managed, prefetch, advise and prefetch_advise
VARIANTS ?=
#: PROFILE_DIR=dir | where make profile writes (build/profile)
PROFILE_DIR ?= $(BUILD)/profile
asked_variants = $(if $(value VARIANTS),$(subst $(comma), ,$(value VARIANTS)),$(all_variants))
profile_variants = $(filter $(asked_variants),$(all_variants))
profile_workloads = $(strip $(foreach name,$(WORKLOADS),\
    $(if $(filter $(or $(STAGE),%),$($(name).stage)),$(name))))

# $(call backend_for,VARIANT). MANAGED=off leaves only explicit on the GPU.
backend_for = $(if $(and $(filter off,$(MANAGED)),$(filter-out explicit,$1)),sim,$(chosen_backend))
profile_backends = $(sort $(foreach variant,$(profile_variants),$(call backend_for,$(variant))))
rerouted = $(and $(filter gpu,$(chosen_backend)),$(filter sim,$(profile_backends)))

profile_inputs = $(foreach name,$(profile_workloads),\
    $(profile_backends:%=$(BUILD)/%/$(name)) $($(name).inputs))

# $(call profile_run,WORKLOAD,VARIANT,BACKEND)
profile_run = --run $($1.stage) $1 $2 $3 $(BUILD)/$3/$1 --memory $2 $($1.$3_arguments)
profile_runs = $(foreach name,$(profile_workloads),$(foreach variant,$(profile_variants),\
    $(call profile_run,$(name),$(variant),$(call backend_for,$(variant)))))

# --- Running them ---
# Only when asked for, so that other targets never probe the GPU. Mistakes are refused while the
# makefiles are being read, which is before anything is installed or built.

.PHONY: profile profile-backend
profile: ## run each stage's workloads in every variant; prints a table and writes results.csv

# With EX=, the target belongs to support/workbook/.
ifneq ($(if $(call typed,EX),,$(filter profile,$(MAKECMDGOALS))),)

ifeq ($(BACKEND),cpu)
$(error BACKEND=cpu has no GPU memory to profile. Use one of: auto gpu sim)
endif
ifneq ($(filter-out $(all_variants),$(asked_variants))$(if $(profile_variants),,none),)
$(error VARIANTS=$(value VARIANTS) is not known. Use any of these, joined by commas: $(all_variants))
endif
ifeq ($(profile_workloads),)
$(error No workload is registered for STAGE=$(STAGE))
endif

ifeq ($(if $(filter gpu,$(BACKEND)),$(gpu_usable),usable),)
profile:
	@{ echo "CANNOT RUN  BACKEND=gpu, but $(gpu_detail)"; \
	   echo "  Nothing was built or run. On a cluster, this may be a login node."; \
	   echo "  Next: make profile BACKEND=sim, or srun --gpus=1 make profile"; } >&2; exit 1
else
profile: profile-backend $(PROFILE_TOOL) $$(profile_inputs)
	@$(PROFILE_TOOL) $(PROFILE_DIR) $(profile_runs)

profile-backend:
	@echo "$(backend_reason)"
	@$(if $(rerouted),echo "MANAGED=off: the managed variants run in the simulator")
endif

endif
