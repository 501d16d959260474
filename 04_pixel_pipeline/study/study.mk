# `make study`: builds the programs that the study needs, and has the tool plan, run and gather it.

$(call require_one_of,STUDY,quick paper)
include support/report/profile/variants.mk

# Both take a back end.
study_inputs_on = $(BUILD)/$1/pixeltrack $(if $(value DATA),,$(study_data.$1)/raw.bin)
study_flags_on = --$1Program $(BUILD)/$1/pixeltrack --$1Data $(if $(value DATA),$(data_word),\
    $(study_data.$1) --$1DataName 'a generated set at pile-up $(study_pileup.$1)')

study_choices = --backend $(chosen_backend) --managed $(MANAGED)
study_choices += --variants $(subst $(space),$(comma),$(chosen_variants))
study_choices += $(foreach backend,$(used_backends),$(call study_flags_on,$(backend)))
study_choices += $(if $(filter paper,$(STUDY)),--paper)
# Planning alone leaves a finished study where it is.
study_choices += $(if $(filter study submit,$(MAKECMDGOALS)),--again)

study_inputs = $(foreach backend,$(used_backends),$(call study_inputs_on,$(backend)))
study-plan: say-backend $(STUDY_TOOL) $$(study_inputs)
	@$(STUDY_TOOL) plan $(study_folder) $(study_choices) $(STUDY_FLAGS)

ifeq ($(and $(filter study,$(MAKECMDGOALS)),$(gpu_is_missing)),)
# Gathering reports the tasks that failed, and sets the status.
study: study-plan
	@$(launch) $(STUDY_TOOL) run $(study_folder) --jobs $(JOBS) || true
	@$(STUDY_TOOL) gather $(study_folder)
else
study:
	$(call refuse_without_gpu,BACKEND=gpu,make study BACKEND=sim)
endif
