# The tool behind `make study`, and the events that stand in for DATA. See docs/study.md.

study_folder := 04_pixel_pipeline/pixeltrack/study

STUDY_TOOL := $(call program,host,bin/study)
$(STUDY_TOOL): $(call joined_object,$(study_folder)) $$(call template_objects,$(study_folder)) \
    $$(call report_objects_of,run profile/program) $$(TASK_OBJECTS) $$(TEXT_OBJECTS) \
    $$(PAGE_OBJECTS) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS)

# Pile-up 20 simulates several times as fast as 50, which is what keeps the study to minutes.
study_data.gpu = $(BUILTIN_DATA)
study_pileup.gpu := 50
study_data.sim := $(BUILD)/data/study
study_pileup.sim := 20
$(study_data.sim)/raw.bin: $(BUILD)/bin/generate-events
	$(call generate_data,--events 1 --pileup $(study_pileup.sim) --seed 1)

$(call full_test,host,04_study): $(call host_objects,$(study_folder)/tests/study_test.cpp) \
    $$(TEXT_OBJECTS) $$(SYSTEM_OBJECTS) | $(STUDY_TOOL) $(BUILD)/sim/pixeltrack $(study_data.sim)/raw.bin

#: STUDY=quick|paper | for study on a GPU: 3 trials of half a second, or 8 of 5 minutes
#: STUDY_DIR=dir | where make study writes (build/study, or build/study-paper)
#: STUDY_FLAGS="--trials 5" | for study: also --seconds S, --concurrency 1,2,4 and --batchSize N
STUDY ?= quick
STUDY_DIR ?= $(BUILD)/study$(if $(filter paper,$(STUDY)),-paper)
study.tool = $(STUDY_TOOL)
study.results = $(call path_word,$(STUDY_DIR))

.PHONY: study study-plan study-ready
study: ## repeat the CMS paper's study; writes study.csv and study.html

# Its rules are read only when asked for, so that other targets never probe the GPU.
ifneq ($(filter study study-plan,$(MAKECMDGOALS) $(submitted)),)
include 04_pixel_pipeline/pixeltrack/study/study.mk
endif
