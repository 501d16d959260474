sandbox_objects := $(call workbook_objects,tests/sandbox tests/answers)
$(call host_objects,$(wildcard support/workbook/tests/*.cpp)): EXTRA_FLAGS := -O0

# One program for each stage that has exercises, so that `make test STAGE=01` finds its own.
exercise_stages := $(sort $(foreach folder,$(exercise_folders),$(firstword $(subst _, ,$(folder)))))
stage_tests := $(exercise_stages:%=$(BUILD)/tests/%_exercises)
TESTS += $(stage_tests)
test test-full: export WORKBOOK_EX = $(call typed,EX)

$(stage_tests): private LIBS += -ltbb
$(stage_tests): $(BUILD)/tests/%_exercises: $(call workbook_objects,tests/stage_test) \
    $(sandbox_objects) $(checking_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST) \
    | $(WORKBOOK) $$(addprefix sim-parts-,$$(call exercises_of,$$*))
	$(link_host)
