# `make study`: builds the programs that the study needs, and has the tool plan, run and gather it.
# See docs/study.md.

STUDY_TOOL := $(BUILD)/bin/study
study_objects := $(call host_objects,$(wildcard 04_pixel_pipeline/study/*.cpp))
study_tests := $(call host_objects,$(wildcard 04_pixel_pipeline/study/tests/*.cpp))

# The tool only waits for other programs, and compiles much faster unoptimised.
$(study_objects) $(study_tests): private EXTRA_FLAGS += -O0

$(STUDY_TOOL): private LIBS += -ltbb
$(STUDY_TOOL): $(study_objects) $$(report_objects) $$(PAGE_OBJECTS) $$(TRACE_OBJECTS) \
    $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

# What stands in for DATA. Pile-up 20 simulates several times as fast as 50, which is what keeps
# the study to minutes.
study_data.gpu = $(BUILTIN_DATA)
study_pileup.gpu := 50
study_data.sim := $(BUILD)/data/study
study_pileup.sim := 20
$(study_data.sim)/raw.bin: $(BUILD)/bin/generate-events
	$(call step,events,$(@D)) $< --output $(@D) --events 1 --pileup $(study_pileup.sim) --seed 1 >/dev/null

# Compiling the tool takes half a minute, for which `make test` has no room.
FULL_TESTS += $(BUILD)/tests/04_study
$(BUILD)/tests/04_study: $(study_tests) $$(SYSTEM_OBJECTS) $(LINK_HOST) \
    | $(STUDY_TOOL) $(BUILD)/sim/pixeltrack $(study_data.sim)/raw.bin
	$(link_host)

#: STUDY=quick|paper | for study on a GPU: 3 trials of half a second, or 8 of 5 minutes
#: STUDY_DIR=dir | where make study writes (build/study, or build/study-paper)
#: STUDY_FLAGS="--trials 5" | for study: also --seconds S, --concurrency 1,2,4 and --batchSize N
STUDY ?= quick
STUDY_DIR ?= $(BUILD)/study$(if $(filter paper,$(STUDY)),-paper)
STUDY_FLAGS ?=
study_folder = $(call path_word,$(STUDY_DIR))

study_inputs = $(foreach backend,$(profile_backends),$(BUILD)/$(backend)/pixeltrack \
    $(if $(value DATA),,$(study_data.$(backend))/raw.bin))
study_choices = --backend $(chosen_backend) --managed $(MANAGED) \
    --variants $(subst $(space),$(comma),$(strip $(profile_variants))) \
    $(if $(filter paper,$(STUDY)),--paper) $(if $(filter study,$(MAKECMDGOALS)),--again) \
    $(foreach backend,$(profile_backends),--$(backend)Program $(BUILD)/$(backend)/pixeltrack \
        --$(backend)Data $(if $(value DATA),$(data_word),$(study_data.$(backend)) \
            --$(backend)DataName 'a generated set at pile-up $(study_pileup.$(backend))'))

.PHONY: study study-plan study-backend
study: ## repeat the CMS paper's study of unified memory; writes study.csv and study.html

# Only when asked for, so that other targets never probe the GPU.
ifneq ($(filter study study-plan,$(MAKECMDGOALS) $(submitted)),)

$(call require_one_of,STUDY,quick paper)
ifeq ($(BACKEND),cpu)
$(error BACKEND=cpu has no GPU memory to study. Use one of: auto gpu sim)
endif

# These come from support/report/, which is read after this file.
study_checks_variants = $(if $(filter-out $(all_variants),$(asked_variants))$(if $(profile_variants),,none),\
    $(error VARIANTS=$(value VARIANTS) is not known. Use any of these, joined by commas: $(all_variants)))

study-backend:
	@echo "$(backend_reason)"
	@$(if $(rerouted),echo "MANAGED=off: the managed variants run in the simulator")

study-plan: study-backend $(STUDY_TOOL) $$(study_checks_variants) $$(study_inputs)
	@$(STUDY_TOOL) plan $(study_folder) $(study_choices) $(STUDY_FLAGS)

ifeq ($(if $(and $(filter gpu,$(BACKEND)),$(filter study,$(MAKECMDGOALS))),$(gpu_usable),usable),)
study:
	@{ echo "CANNOT RUN  BACKEND=gpu, but $(gpu_detail)"; \
	   echo "  Nothing was built or run. On a cluster, this may be a login node."; \
	   echo "  Next: make study BACKEND=sim, or make submit WHAT=study"; } >&2; exit 1
else
# Gathering reports the tasks that failed, and sets the status.
study: study-plan
	@$(launch) $(STUDY_TOOL) run $(study_folder) --jobs $(JOBS) || true
	@$(STUDY_TOOL) gather $(study_folder)
endif

endif
