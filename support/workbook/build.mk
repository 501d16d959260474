# The student's loop, and the parts of each exercise. Exercises are found by their folders, so a new
# one needs no line here. See docs/exercises.md.

exercise_folders := $(patsubst %/checker/test.cpp,%,$(sort $(wildcard 0*/[0-9][0-9]_*/checker/test.cpp)))
name_of_exercise = $(patsubst $(firstword $(subst _, ,$(notdir $1)))_%,%,$(notdir $1))
exercises := $(foreach folder,$(exercise_folders),$(call name_of_exercise,$(folder)))
$(foreach folder,$(exercise_folders),$(eval $(call name_of_exercise,$(folder)).folder := $(folder)))
# $(call exercises_of,STAGE)
exercises_of = $(strip $(foreach name,$(exercises),$(if $(filter $1%,$($(name).folder)),$(name))))

workbook_objects = $(call host_objects,$(patsubst %,support/workbook/%.cpp,$1))
reading_objects := $(call workbook_objects,grading/text grading/observation grading/program)
rule_objects := $(call workbook_objects,grading/main grading/rules grading/runs)
checking_objects := $(call workbook_objects,loop/course loop/builder loop/check) $(reading_objects)
command_objects := $(call workbook_objects,loop/main loop/commands loop/inspect loop/student)

# They spend their time waiting for compilers, and a student waits for them to be built.
$(rule_objects) $(checking_objects) $(command_objects): EXTRA_FLAGS := -O0

# --- The student's targets ---

WORKBOOK := $(BUILD)/bin/workbook
$(WORKBOOK): $(command_objects) $(checking_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

#: EX=name | the exercise; by default the first that is not solved
#: FILE=path | for check, run, watch, solution and profile: use this file in place of yours
workbook_command = @WORKBOOK_EX=$(call as_text,$(call typed,EX)) \
    WORKBOOK_FILE=$(call as_text,$(call typed,FILE)) WORKBOOK_STAGE=$(STAGE) \
    WORKBOOK_BUILD=$(BUILD) WORKBOOK_MAKE=$(MAKE_COMMAND) \
    WORKBOOK_BACKEND=$(if $(filter auto gpu,$(BACKEND)),$(if $(gpu_usable),gpu)) \
    WORKBOOK_MISSING_GPU=$(call as_text,$(if $(filter gpu,$(BACKEND)),$(if $(gpu_usable),,$(gpu_detail)))) \
    $(WORKBOOK) $@

student_targets := check run hint solution reset progress watch
.PHONY: $(student_targets)
check: ## check your file; by default the first exercise that is not solved
run: ## run your file, and show what moved
hint: ## show the next hint
solution: ## show how your file differs from the solution
reset: ## restore the starter of EX=name, keeping a backup of your file
progress: ## list every exercise with its state
watch: ## check again whenever you save

$(student_targets) $(if $(call typed,EX),profile): $(WORKBOOK)
	$(workbook_command)

ifneq ($(and $(filter cpu,$(BACKEND)),$(filter $(student_targets),$(MAKECMDGOALS))),)
$(error BACKEND=cpu runs no CUDA. For the exercises, use one of: auto gpu sim)
endif

# --- An exercise's parts, in $(BUILD)/exercises/NAME ---

# Reading Catch2 takes longer than compiling a test, so it is done once for all of them.
grading_header := $(BUILD)/exercises/grading.hpp
$(grading_header).gch: $(wildcard support/workbook/grading/*.hpp) support/trace/record.hpp \
    $(BUILD)/settings/host
	$(call step,c++,support/workbook/grading/grading.hpp) \
	    echo '#include "workbook/grading/grading.hpp"' > $(grading_header) && \
	    $(CXX) $(host_flags) -O0 -x c++-header $(grading_header) -o $@

# g++ 13 wrongly takes the reference that observations() returns for one to its argument.
exercise_test_objects := $(call host_objects,$(exercise_folders:%=%/checker/test.cpp))
$(exercise_test_objects): $(grading_header).gch
$(exercise_test_objects): private EXTRA_FLAGS := -O0 -include $(grading_header) \
    -Wno-dangling-reference

exercise_tests := $(exercises:%=$(BUILD)/exercises/%/test)
$(exercise_tests): private LIBS += -lCatch2
$(exercise_tests): $(BUILD)/exercises/%/test: $$(call host_objects,$$($$*.folder)/checker/test.cpp) \
    $(rule_objects) $(reading_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

# $(call driver_objects,NAME,sim or gpu): all that a student's file is linked with. Making data and
# references never meets CUDA's memory, so it need not be slowed by watching.
driver_objects = $(call $2_objects,$(wildcard $($1.folder)/checker/driver.c*) \
    support/workbook/driver/driver.cpp) $(call workbook_objects,driver/data driver/jacobi) \
    $($1.$2_objects)

# $(call write_command,FILE,COMMAND) writes one word a line, for the loop to run on a student's file.
write_command = mkdir -p $(BUILD)/exercises/$* && to=$(BUILD)/exercises/$*/$1 && \
    printf '%s\n' $2 > $$to.$$$$ && mv $$to.$$$$ $$to
student_flags = -I$($*.folder) $($*.flags) -c

# Stands for the word NVCC in a command. Written there, it would reach other makes that share BUILD.
export WORKBOOK_NVCC := $(HAVE_NVCC)

sim_parts := $(exercises:%=sim-parts-%)
gpu_parts := $(exercises:%=gpu-parts-%)
.PHONY: $(sim_parts) $(gpu_parts)

# A warning never fails a student, so these commands undo WERROR=on.
without_werror = $(subst $(comma)-Werror,,$(subst -Werror all-warnings,,$1))

$(sim_parts): sim-parts-%: $(BUILD)/exercises/%/test $$(call driver_objects,$$*,sim) $$($$*.inputs) $(LINK_SIM)
	@$(call write_command,sim.compile,$(SIMCC) $(call without_werror,$(sim_flags)) $(student_flags))
	@$(call write_command,sim.link,$(SIMCC) OBJECT $(link_inputs) $(link_flags) $($*.libs))
	@$(call write_command,nvcc.compile,NVCC $(common_flags) -ccbin $(CXX) \
	    --expt-relaxed-constexpr -Wno-deprecated-gpu-targets $(NVCCFLAGS) $(student_flags))

$(gpu_parts): gpu-parts-%: $$(call driver_objects,$$*,gpu) $(LINK_GPU)
	@$(call write_command,gpu.compile,$(NVCC) $(call without_werror,$(gpu_flags)) $(student_flags))
	@$(call write_command,gpu.link,support/guard/link.sh $(NVCC) -ccbin $(CXX) $(arch_flags) OBJECT \
	    $(link_inputs) $(link_flags) $($*.libs))

# --- Starters and solutions under nvcc ---

solution_of = solutions/$($1.folder)/$1.cu
solved_exercises := $(foreach name,$(exercises),$(if $(wildcard $(call solution_of,$(name))),$(name)))

# The pristine starter, since the student's own file may be in any state.
starter_copies := $(exercises:%=$(BUILD)/exercises/%/starter.cu)
$(starter_copies): $(BUILD)/exercises/%/starter.cu: $$($$*.folder)/checker/starter.txt
	@mkdir -p $(@D) && cp $< $@

$(foreach name,$(exercises),$(eval \
    $(call gpu_objects,$(BUILD)/exercises/$(name)/starter.cu $(call solution_of,$(name))): \
    private EXTRA_FLAGS = -I$($(name).folder) $$($(name).flags)))

gpu_solutions := $(solved_exercises:%=$(BUILD)/gpu/solutions/%)
$(gpu_solutions): private LIBS += $($(@F).libs)
$(gpu_solutions): $(BUILD)/gpu/solutions/%: $$(call gpu_objects,$$(call solution_of,$$*)) \
    $$(call driver_objects,$$*,gpu) $(LINK_GPU)
	$(link_gpu)

.PHONY: gpu-solutions
gpu-solutions: $(filter $(addprefix %/,$(call exercises_of,$(STAGE))),$(gpu_solutions)) ## build the solutions as GPU programs that check their own values

gpu-programs: $(gpu_solutions) $(call gpu_objects,$(starter_copies))

TIDY_FLAGS += $(addprefix -iquote ,$(sort $(dir $(wildcard $(exercise_folders:%=%/*.hpp) $(exercise_folders:%=%/*.cuh)))))

include $(wildcard support/workbook/tests/build.mk)
