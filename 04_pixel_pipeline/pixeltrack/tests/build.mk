pixel_tests = $(call host_objects,$(patsubst %,$(pixeltrack)/tests/%.cpp,$1))
pixel_test_inputs = $(ODD_EVENTS) $(PIXEL_SCHEDULER_OBJECTS) $(PIXEL_CPU_OBJECTS) \
    $(PIXEL_GENERATOR_OBJECTS) $(PIXEL_IO_OBJECTS) $(SYSTEM_OBJECTS)

pixel_test_programs := $(addprefix $(BUILD)/tests/04_pixeltrack,_host _kernels _kernels_gpu)
$(pixel_test_programs): private LIBS += -ltbb
$(pixel_test_programs): $$(pixel_test_inputs)

TESTS += $(BUILD)/tests/04_pixeltrack_host
$(BUILD)/tests/04_pixeltrack_host: $(call joined_object,$(pixeltrack)/tests,fuzz_test kernels_test) \
    $$(TRACE_OBJECTS) \
    $(call host_objects,$(pixeltrack)/app/validation.cpp) $(LINK_HOST) \
    | $(BUILD)/cpu/pixeltrack $(BUILD)/sim/pixeltrack
	$(link_host)

TESTS += $(BUILD)/tests/04_pixeltrack_kernels
$(BUILD)/tests/04_pixeltrack_kernels: $(call pixel_tests,kernels_test) \
    $$(call sim_objects,$$(PIXEL_DEVICE_SOURCES)) $(LINK_SIM)
	$(link_sim)

# The same tests for a real GPU, which `make test-gpu` runs.
GPU_TESTS += $(BUILD)/tests/04_pixeltrack_kernels_gpu
$(BUILD)/tests/04_pixeltrack_kernels_gpu: $(call pixel_tests,kernels_test) \
    $$(call gpu_objects,$$(PIXEL_DEVICE_SOURCES)) $(LINK_GPU)
	$(link_gpu)

FULL_TESTS += $(BUILD)/tests/04_pixeltrack_fuzz
$(BUILD)/tests/04_pixeltrack_fuzz: private LIBS += $(SANITIZERS)
$(BUILD)/tests/04_pixeltrack_fuzz: $(call sanitized_objects,$(pixel_cpu_sources)) \
    $(call pixel_tests,fuzz_test) $(ODD_EVENTS) $$(PIXEL_GENERATOR_OBJECTS) $(PIXEL_IO_OBJECTS) \
    $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)
