# simtune, and `make tune`. See docs/tune.md.

tune_objects_of = $(call host_objects,$(patsubst %,support/profiler/tune/%.cpp,$1))
simulator_objects_of = $(call host_objects,$(patsubst %,support/simulator/%.cpp,$1))

# Only the replay has to be fast.
tune_source_objects := $(call joined_object,support/profiler/tune/source)
tune_search_objects := $(call tune_objects_of,$(addprefix search/,recording flow clocks replay candidates targets search))
$(call tune_objects_of,output_check search/targets search/search): EXTRA_FLAGS := -O0
$(call tune_objects_of,search/candidates search/flow): EXTRA_FLAGS := -O1

SIMTUNE := $(call program,host,bin/simtune)
$(SIMTUNE): $(call joined_object,support/profiler/tune) $(tune_source_objects) $(tune_search_objects) $$(SIMCC_OBJECTS) \
    $(BUILD)/objects/template/support/profiler/tune/source/helpers.cuh.o \
    $(call simulator_objects_of,paging/joined cards/card timing/resource) $$(card_tables) $$(report_objects)

tuned_exercise := $(call typed,EX)
ifneq ($(filter tune,$(MAKECMDGOALS)),)
$(if $(FILE)$(tuned_exercise),,$(error make tune needs a program or an exercise, as in: make tune FILE=mine.cu))
endif

.PHONY: tune
tune: $(SIMTUNE) $$(SIMCC) $$(SIM_RUNTIME) ## find the hints that FILE= needs, or explain those that EX= does
ifeq ($(tuned_exercise),)
	@INCLUDES='$(INCLUDES) $(04.includes)' support/simulator/run-file.sh simtune '$(BUILD)' \
	    $(call path_word,$(value FILE)) '$(NVCCFLAGS)' $(ARGS)
else
	+@$(build_parts); $(workbook_command)
tune: $$(WORKBOOK)
endif

$(call full_test,host,tune): $(call joined_object,support/profiler/tune/tests) $(tune_source_objects) $$(SIMCC_OBJECTS) \
    $(call tune_objects_of,output_check) $$(TRACE_OBJECTS) $$(TEXT_OBJECTS) $$(SYSTEM_OBJECTS) \
    | $(SIMTUNE) $$(SIMCC) $$(SIM_RUNTIME) $$(WORKBOOK) sim-parts-read_mostly

TIDY_FLAGS += -iquote support/profiler/tune/tests/programs/cloud/include

.PHONY: bench-tune
bench-tune: $$(installed_parts) ## time simtune against a plain simulated run, at two sizes
	@support/profiler/tune/tests/benchmark.sh '$(BUILD)'
