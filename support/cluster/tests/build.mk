cluster_test_objects := $(call host_objects,$(wildcard support/cluster/tests/*.cpp))
$(cluster_test_objects): EXTRA_FLAGS := -O0

FULL_TESTS += $(BUILD)/tests/cluster
$(BUILD)/tests/cluster: $(cluster_test_objects) $$(sandbox_objects) $$(checking_objects) \
    $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST) \
    | $$(GRADE_TOOL) $$(PROFILE_TOOL) $$(STUDY_TOOL) $$(WORKBOOK) sim-parts-first_kernel \
    $(BUILD)/sim/scale_vector $(BUILD)/sim/pixeltrack $$(BUILTIN_DATA)/raw.bin
	$(link_host)
