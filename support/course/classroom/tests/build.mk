$(call host_objects,$(classroom)/tests/%.cpp): EXTRA_FLAGS := -O0
made_up_class_objects = $(call host_objects,$(classroom)/tests/made_up_class.cpp) $(sandbox_objects) \
    $(grade_inputs)

# Not in `make test`, which a student runs too, without the libraries that grading needs.
$(call full_test,host,classroom): $(call joined_object,$(classroom)/tests,benchmark made_up_class) \
    $$(made_up_class_objects) | $(GRADE_TOOL) $$(WORKBOOK) sim-parts-first_kernel sim-parts-explicit_copies

$(call program,host,bin/bench-grade): $(call host_objects,$(classroom)/tests/benchmark.cpp) \
    $$(made_up_class_objects)

#: ALL_DIFFERENT=on|off | for bench-grade: off lets students hand in the same files, which is quicker
ALL_DIFFERENT ?= on

.PHONY: bench-grade
bench-grade: $(BUILD)/bin/bench-grade $(GRADE_TOOL) $$(addprefix sim-parts-,$$(foreach stage,01 02 03,$$(call exercises_of,$$(stage)))) ## time make grade on a made-up class of 30
	$(call require_one_of,ALL_DIFFERENT,on off)
	@$< $(MAKE_COMMAND) $(BUILD) $(ALL_DIFFERENT)
