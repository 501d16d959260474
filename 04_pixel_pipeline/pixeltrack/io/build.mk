# The tests of the readers and writers. They take their detector from the generator.

io_tests := $(wildcard $(pixeltrack)/io/tests/*_test.cpp)

TESTS += $(BUILD)/tests/04_data_files
$(BUILD)/tests/04_data_files: $(call host_objects,$(io_tests)) $(PIXEL_IO_OBJECTS) \
    $(PIXEL_CPU_OBJECTS) $$(PIXEL_GENERATOR_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

# The fuzzer again, with the readers under the sanitizers.
FULL_TESTS += $(BUILD)/tests/04_data_files_sanitized
$(BUILD)/tests/04_data_files_sanitized: private LIBS += $(SANITIZERS)
$(BUILD)/tests/04_data_files_sanitized: $(call sanitized_objects,$(pixeltrack)/io/joined.cpp \
    $(pixeltrack)/io/tests/fuzz_test.cpp) $$(PIXEL_GENERATOR_OBJECTS) \
    $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)
