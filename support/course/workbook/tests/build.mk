sandbox_objects := $(call workbook_objects,tests/sandbox tests/answers)
$(call host_objects,$(wildcard support/course/workbook/tests/*.cpp)): EXTRA_FLAGS := -O0

# One program for each stage that has exercises, so that `make test STAGE=01` finds its own.
exercise_stages := $(sort $(foreach folder,$(exercise_folders),$(firstword $(subst _, ,$(folder)))))
stage_tests := $(foreach stage,$(exercise_stages),$(call test,host,$(stage)_exercises))
test test-full mutate: export WORKBOOK_EX = $(call typed,EX)

#: VERDICTS=1 | for test and mutate: print every verdict

ifneq ($(and $(call typed,EX),$(filter test test-full mutate,$(MAKECMDGOALS))),)
$(if $(strip $(foreach name,$(exercises),$(findstring $(name),$(call typed,EX)))),,\
    $(error There is no exercise '$(call typed,EX)'.$(call did_you_mean,$(call typed,EX),$(exercises))\
    `make progress` lists them all))
endif

# $(call tested_in,STAGE). EX= narrows it, if it is an exercise's plain name.
tested_in = $(filter $(or $(filter $(call typed,EX),$(exercises)),%),$(call exercises_of,$1))

$(stage_tests): private LIBS += -ltbb
$(stage_tests): $(BUILD)/tests/%_exercises: $(call workbook_objects,tests/stage_test tests/samples) \
    $(sandbox_objects) $(checking_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) \
    | $(WORKBOOK) $$(addprefix sim-parts-,$$(call tested_in,$$*))

$(call test,host,workbook): $(call workbook_objects,tests/loop_test tests/machine_test \
    tests/samples_test tests/samples tests/score_test) \
    $(sandbox_objects) $(checking_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) \
    | $(WORKBOOK) sim-parts-first_kernel

$(BUILD)/tests/mutation: private LIBS += -ltbb
$(call full_test,host,mutation): $(call workbook_objects,tests/mutation_test tests/mutants) \
    $(sandbox_objects) $(checking_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) \
    | $$(addprefix sim-parts-,$$(call tested_in,$$(STAGE)))

#: MUTANTS=survivors | for mutate: leave out those that an earlier run caught
.PHONY: mutate
mutate: $(BUILD)/tests/mutation ## make small mistakes in the solutions, and fail if one passes
	$(if $(call typed,MUTANTS),$(call require_one_of,MUTANTS,all survivors))
	@WORKBOOK_ROOT='$(CURDIR)' WORKBOOK_BUILD='$(abspath $(BUILD))' WORKBOOK_MUTATED_STAGE=$(STAGE) \
	    WORKBOOK_MUTANTS=$(or $(call typed,MUTANTS),all) $< --reporter compact

.PHONY: bench-check check-starters
bench-check: $(WORKBOOK) $(sim_parts) ## time make check on each solution, without nvcc
	@support/course/workbook/tests/benchmark.sh $(MAKE_COMMAND) $(BUILD) \
	    $(foreach name,$(filter $(solved_exercises),$(call exercises_of,$(STAGE))),$(call solution_of,$(name)))

# For the course's own CI. In a student's checkout this fails, as it should.
check-starters: ## fail if an exercise's file differs from its pristine starter
	@$(foreach name,$(exercises),cmp $($(name).folder)/$(name).cu $($(name).folder)/checker/starter.txt &&) \
	    echo "All $(words $(exercises)) exercise files are pristine." || \
	    { echo "If that is a new starter, copy it over starter.txt. If not: make reset EX=name"; false; }
