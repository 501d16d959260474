# The tests of the readers and writers. They take their detector from the generator.

io_tests := $(wildcard $(pixeltrack)/io/tests/*_test.cpp)

TESTS += $(BUILD)/tests/04_data_files
$(BUILD)/tests/04_data_files: $(call host_objects,$(io_tests)) $(PIXEL_IO_OBJECTS) \
    $(PIXEL_CPU_OBJECTS) $$(PIXEL_GENERATOR_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

# The fuzzer again, with the readers under the sanitizers.
io_sanitizers := -fsanitize=address,undefined -fno-sanitize-recover=all
io_sanitized_objects := $(patsubst %,$(BUILD)/objects/sanitized_io/%.o, \
    $(wildcard $(pixeltrack)/io/*.cpp) $(pixeltrack)/io/tests/fuzz_test.cpp)

$(io_sanitized_objects): $(BUILD)/objects/sanitized_io/%.o: % $(BUILD)/settings/host
	$(call step,asan,$<) $(CCACHE) $(CXX) $(host_flags) -O1 $(io_sanitizers) $(depfile_flags) -c $< -o $@

FULL_TESTS += $(BUILD)/tests/04_data_files_sanitized
$(BUILD)/tests/04_data_files_sanitized: private LIBS += $(io_sanitizers)
$(BUILD)/tests/04_data_files_sanitized: $(io_sanitized_objects) $$(PIXEL_GENERATOR_OBJECTS) \
    $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)
