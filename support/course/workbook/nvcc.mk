# The starters and solutions, as nvcc and the linter see them.

solution_of = solutions/$($1.folder)/$1.cu
solved_exercises := $(foreach name,$(exercises),$(if $(wildcard $(call solution_of,$(name))),$(name)))

# The pristine starter, since the student's own file may be in any state.
starter_copies := $(exercises:%=$(BUILD)/exercises/%/starter.cu)
$(starter_copies): $(BUILD)/exercises/%/starter.cu: $$($$*.folder)/checker/starter.txt
	$(copy_file)

$(foreach name,$(exercises),$(eval \
    $(call gpu_objects,$(BUILD)/exercises/$(name)/starter.cu $(call solution_of,$(name))): \
    private EXTRA_FLAGS = $$(call stage_includes,$($(name).folder)) -I$($(name).folder) $$($(name).flags)))

# Of those that must never run on a GPU there is no program, and nvcc cannot even compile -stdpar.
simulator_only := $(foreach name,$(exercises),$(if $(wildcard $($(name).folder)/checker/simulator_only),$(name)))
nvcc_exercises = $(foreach name,$(exercises),$(if $(filter -stdpar,$($(name).flags)),,$(name)))

gpu_solutions := $(foreach name,$(filter-out $(simulator_only),$(solved_exercises)),$(call program,gpu,gpu/solutions/$(name)))
$(gpu_solutions): private LIBS += $($(@F).libs)
$(gpu_solutions): $(BUILD)/gpu/solutions/%: $$(call gpu_objects,$$(call solution_of,$$*)) \
    $$(call driver_objects,$$*,gpu)

.PHONY: gpu-solutions
gpu-solutions: $(filter $(addprefix %/,$(call exercises_of,$(STAGE))),$(gpu_solutions)) ## build the solutions as GPU programs that check their own values

nvcc_sources = $(foreach name,$(nvcc_exercises),$(BUILD)/exercises/$(name)/starter.cu $(wildcard $(call solution_of,$(name))))
gpu-programs: $$(call gpu_objects,$$(nvcc_sources))

TIDY_FLAGS += $(addprefix -iquote ,$(sort $(dir $(wildcard $(exercise_folders:%=%/*.hpp) $(exercise_folders:%=%/*.cuh)))))
