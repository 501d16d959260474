pixel_tests = $(call host_objects,$(patsubst %,$(pixeltrack)/tests/%.cpp,$1))
pixel_test_inputs = $(ODD_EVENTS) $(PIXEL_SCHEDULER_OBJECTS) $(PIXEL_CPU_OBJECTS) \
    $(PIXEL_GENERATOR_OBJECTS) $(PIXEL_IO_OBJECTS) $(SYSTEM_OBJECTS)

$(call test,host,04_pixeltrack_host): $(call joined_object,$(pixeltrack)/tests,fuzz_test kernels_test) \
    $$(TRACE_OBJECTS) $(call host_objects,$(pixeltrack)/app/validation.cpp) $$(pixel_test_inputs) \
    | $(BUILD)/cpu/pixeltrack $(BUILD)/sim/pixeltrack

pixel_kernel_tests = $(call pixel_tests,kernels_test) $(call $1_objects,$(PIXEL_DEVICE_SOURCES)) $(pixel_test_inputs)
$(call test,sim,04_pixeltrack_kernels): $$(call pixel_kernel_tests,sim)
$(call gpu_test,04_pixeltrack_kernels_gpu): $$(call pixel_kernel_tests,gpu)
$(addprefix $(BUILD)/tests/04_pixeltrack,_host _kernels _kernels_gpu): private LIBS += -ltbb

$(BUILD)/tests/04_pixeltrack_fuzz: private LIBS += $(SANITIZERS)
$(call full_test,host,04_pixeltrack_fuzz): $(call sanitized_objects,$(pixel_cpu_sources)) \
    $(call pixel_tests,fuzz_test) $(ODD_EVENTS) $$(PIXEL_GENERATOR_OBJECTS) $(PIXEL_IO_OBJECTS) $$(SYSTEM_OBJECTS)
