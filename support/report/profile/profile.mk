# `make profile`: builds only the chosen programs, and hands the list of tasks to the tool.

include support/report/profile/workloads.mk

profile_needs = say-backend $(PROFILE_TOOL) $(call inputs_on,$(used_backends))
profile_tasks = $(foreach name,$(chosen_workloads),$(foreach variant,$(chosen_variants),\
    $(call profile_task,$(name),$(variant),$(call backend_for,$(variant)))))

# A plan is for other machines, so this one needs no GPU.
profile-plan: $$(profile_needs)
	@$(PROFILE_TOOL) plan $(profile_folder) $(profile_tasks)

ifeq ($(and $(filter profile,$(MAKECMDGOALS)),$(gpu_is_missing)),)
profile: $$(profile_needs)
	@$(launch) $(PROFILE_TOOL) $(profile_folder) $(profile_tasks)
else
profile:
	$(call refuse_without_gpu,BACKEND=gpu,make profile BACKEND=sim)
endif
