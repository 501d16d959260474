TESTS += $(BUILD)/tests/make
$(BUILD)/tests/make: $(call host_objects,support/make/tests/make_test.cpp) $$(SYSTEM_OBJECTS) \
    $(LINK_HOST)
	$(link_host)
