# `make profile`: chooses the runs, builds only their programs, and hands the list to the tool.
# The workloads register themselves in the stages' build.mk files. See docs/profile.md.

PROFILE_TOOL := $(BUILD)/bin/profile
report_objects := $(call host_objects,$(addprefix support/report/,csv.cpp plan.cpp runner.cpp table.cpp))
html_objects = $(call host_objects,$(wildcard support/report/html/*.cpp)) $(PAGE_OBJECTS)

# They run for a moment, and every first profile waits for them to be built.
$(call host_objects,$(wildcard support/report/*.cpp support/report/*/*.cpp)): EXTRA_FLAGS := -O0
# This one replays every event of a long run on every slice of the page map.
$(call host_objects,support/report/html/residency.cpp): EXTRA_FLAGS := -O1

$(PROFILE_TOOL): $(call host_objects,support/report/main.cpp) $(report_objects) $(html_objects) \
    $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

# The same report for `make sim` and `make profile EX=`, in a folder within PROFILE_DIR.
TRACE_REPORT := $(BUILD)/bin/trace-report
$(TRACE_REPORT): $(call host_objects,support/report/trace_report.cpp) $(report_objects) \
    $(html_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

ifneq ($(call typed,EX),)
profile: $(TRACE_REPORT)
profile: export WORKBOOK_PROFILE_DIR = $(patsubst ~/%,$(HOME)/%,$(PROFILE_DIR))
endif

report_tests = $(call host_objects,$(patsubst %,support/report/tests/%_test.cpp,$1))

TESTS += $(BUILD)/tests/report
$(BUILD)/tests/report: $(call report_tests,html make tool) $(report_objects) $(html_objects) \
    $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST) | $(PROFILE_TOOL)
	$(link_host)

FULL_TESTS += $(BUILD)/tests/report_pages
$(BUILD)/tests/report_pages: $(call report_tests,pages) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) \
    $$(sandbox_objects) $$(checking_objects) $(LINK_HOST) \
    | $(TRACE_REPORT) $$(WORKBOOK) $(BUILD)/bin/show-trace sim-parts-jacobi_migrations
	$(link_host)

# --- Choosing the runs ---

all_variants := explicit managed prefetch advise prefetch_advise
#: VARIANTS=a,b | only these of explicit, managed, prefetch, advise and prefetch_advise
VARIANTS ?=
#: PROFILE_DIR=dir | where make profile writes (build/profile)
PROFILE_DIR ?= $(BUILD)/profile
profile_folder = $(call path_word,$(PROFILE_DIR))
asked_variants = $(if $(value VARIANTS),$(subst $(comma), ,$(value VARIANTS)),$(all_variants))
profile_variants = $(filter $(asked_variants),$(all_variants))
profile_workloads = $(strip $(foreach name,$(WORKLOADS),\
    $(if $(filter $(or $(STAGE),%),$($(name).stage)),$(name))))

# $(call backend_for,VARIANT). MANAGED=off leaves only explicit on the GPU.
backend_for = $(if $(and $(filter off,$(MANAGED)),$(filter-out explicit,$1)),sim,$(chosen_backend))
profile_backends = $(sort $(foreach variant,$(profile_variants),$(call backend_for,$(variant))))
rerouted = $(and $(filter gpu,$(chosen_backend)),$(filter sim,$(profile_backends)))

# pixeltrack times itself once, and rounding may change how many tracks it brings back.
pixeltrack.gpu_settings := repeats=5 slack=2
# The harness can do a single run, so that the counts are those of one.
trace_arguments = $(if $($1.sources),--warmup 0 --trials 1)
gpu_settings = $($1.gpu_settings) $(if $(HAVE_CUPTI),traced='$(trace_arguments)')

# $(call profile_run,WORKLOAD,VARIANT,BACKEND[,the back end whose sizes it gets])
profile_run = --run $($1.stage) $1 $2 $3 $(if $(filter gpu,$3),$(call gpu_settings,$1)) \
    $(BUILD)/$3/$1 --memory $2 $($1.$(or $4,$3)_arguments)
profile_runs = $(foreach name,$(profile_workloads),$(foreach variant,$(profile_variants),\
    $(call profile_run,$(name),$(variant),$(call backend_for,$(variant)))))
compared_runs = $(foreach name,$(profile_workloads),$(foreach backend,sim gpu,\
    $(call profile_run,$(name),explicit,$(backend),sim)))

# $(call inputs_on,BACKENDS)
inputs_on = $(foreach name,$(profile_workloads),$(1:%=$(BUILD)/%/$(name)) $($(name).inputs))
profile_inputs = $(call inputs_on,$(profile_backends))

#: CHECK=memcheck|racecheck|initcheck|synccheck | what make sanitize looks for (memcheck)
sanitizer := $(or $(call typed,CHECK),memcheck)
gpu_variants = $(if $(filter off,$(MANAGED)),$(filter explicit,$(profile_variants)),$(profile_variants))
# $(call tool_runs,the back end whose sizes they get)
tool_runs = $(foreach name,$(profile_workloads),$(foreach variant,$(gpu_variants),\
    --run $(name) $(variant) $(BUILD)/gpu/$(name) --memory $(variant) $($(name).$1_arguments)))

# --- Running them ---
# Only when asked for, so that other targets never probe the GPU. Mistakes are refused while the
# makefiles are being read, which is before anything is installed or built.

gpu_only_goals := compare-counts nsys sanitize
.PHONY: profile profile-plan profile-backend $(gpu_only_goals)
profile: ## run each stage's workloads in every variant; writes results.csv and report.html
compare-counts: ## check the simulator's bytes for explicit against CUPTI's on this GPU
nsys: ## record the workloads with Nsight Systems
sanitize: ## run the workloads under compute-sanitizer

gpu_only_goal := $(firstword $(filter $(gpu_only_goals),$(MAKECMDGOALS)))
# With EX=, profile belongs to support/workbook/.
profile_goal := $(if $(call typed,EX),,$(filter profile,$(MAKECMDGOALS)))
plan_goal := $(filter profile-plan,$(MAKECMDGOALS))$(filter profile,$(submitted))

ifneq ($(profile_goal)$(plan_goal)$(gpu_only_goal),)
ifeq ($(BACKEND),cpu)
$(error BACKEND=cpu has no GPU memory to profile. Use one of: auto gpu sim)
endif
ifneq ($(filter-out $(all_variants),$(asked_variants))$(if $(profile_variants),,none),)
$(error VARIANTS=$(value VARIANTS) is not known. Use any of these, joined by commas: $(all_variants))
endif
ifeq ($(profile_workloads),)
$(error No workload is registered for STAGE=$(STAGE))
endif
endif

# $(call refuse_without_gpu,WHAT NEEDS ONE,WHAT TO DO INSTEAD)
refuse_without_gpu = @{ echo "CANNOT RUN  $1, but $(gpu_detail)"; \
    echo "  Nothing was built or run. On a cluster, this may be a login node."; \
    echo "  Next: $2, or make $@ LAUNCH=\"srun --gpus=1\""; } >&2; exit 1

profile-backend:
	@echo "$(backend_reason)"
	@$(if $(rerouted),echo "MANAGED=off: the managed variants run in the simulator")

ifneq ($(plan_goal),)
profile-plan: profile-backend $(PROFILE_TOOL) $$(profile_inputs)
	@$(PROFILE_TOOL) plan $(profile_folder) $(profile_runs)
endif

ifneq ($(profile_goal),)
ifeq ($(if $(filter gpu,$(BACKEND)),$(gpu_usable),usable),)
profile:
	$(call refuse_without_gpu,BACKEND=gpu,make profile BACKEND=sim)
else
profile: profile-backend $(PROFILE_TOOL) $$(profile_inputs)
	@$(launch) $(PROFILE_TOOL) $(profile_folder) $(profile_runs)
endif
endif

ifneq ($(gpu_only_goal),)
$(if $(call typed,CHECK),$(call require_one_of,CHECK,memcheck racecheck initcheck synccheck))
ifneq ($(call typed,EX)$(call typed,FILE),)
$(error make $(gpu_only_goal) runs the stages' workloads, and takes no EX= or FILE=. Choose with STAGE= and VARIANTS=)
endif
ifeq ($(BACKEND),sim)
$(error make $(gpu_only_goal) needs a GPU, so it cannot take BACKEND=sim)
endif
ifeq ($(gpu_variants),)
$(error MANAGED=off allows only explicit on the GPU, and VARIANTS=$(value VARIANTS) leaves it out)
endif

ifeq ($(gpu_usable),)
$(gpu_only_goals):
	$(call refuse_without_gpu,make $@ needs a GPU,make profile)
else
compare-counts: $(PROFILE_TOOL) $$(call inputs_on,sim gpu)
	@$(launch) $(PROFILE_TOOL) compare $(profile_folder)/compare $(compared_runs)

# The first line spares a build that a missing tool would waste.
nsys sanitize: nvidia_tool = $(launch) support/report/nvidia-tool.sh \
    $(if $(filter nsys,$@),nsys,$(sanitizer)) $(profile_folder)/$@
nsys sanitize:
	@$(nvidia_tool)
	@$(MAKE) --silent $(call inputs_on,gpu)
	@$(if $(filter off,$(MANAGED)),echo "MANAGED=off: only explicit runs")
	@$(nvidia_tool) $(call tool_runs,$(if $(filter nsys,$@),gpu,sim))
endif
endif
