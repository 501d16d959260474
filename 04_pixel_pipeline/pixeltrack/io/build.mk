# The tests of the readers and writers. They take their detector from the generator.

$(call test,host,04_data_files): $(call joined_object,$(pixeltrack)/io/tests) $(PIXEL_IO_OBJECTS) \
    $(PIXEL_CPU_OBJECTS) $$(PIXEL_GENERATOR_OBJECTS) $$(SYSTEM_OBJECTS)

# The fuzzer again, with the readers under the sanitizers.
$(BUILD)/tests/04_data_files_sanitized: private LIBS += $(SANITIZERS)
$(call full_test,host,04_data_files_sanitized): $(call sanitized_objects,$(pixeltrack)/io/joined.cpp \
    $(pixeltrack)/io/tests/fuzz_test.cpp) $$(PIXEL_GENERATOR_OBJECTS) $$(SYSTEM_OBJECTS)
