TRACE_OBJECTS := $(call host_objects,$(wildcard support/trace/*.cpp))

TESTS += $(BUILD)/tests/trace
$(BUILD)/tests/trace: $(call host_objects,support/trace/tests/trace_test.cpp) $(TRACE_OBJECTS) \
    $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)
