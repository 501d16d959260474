# Only field::texture has a source. It makes CUDA calls, so a program links it, with
# support/libraries/memory/check.cpp, as $(call sim_objects,...) or gpu_objects.
FIELD_SOURCES := support/libraries/field/texture.cpp

field_tests := support/libraries/field/tests
field_test_objects = $(call host_objects,$(field_tests)/field_test.cpp) \
    $(call $1_objects,$(field_tests)/lookup_kernel.cu $(FIELD_SOURCES)) $(call container_objects,$1)
$(call sim_objects,$(field_tests)/lookup_kernel.cu): private EXTRA_FLAGS += -O0
$(call test,sim,field): $$(call field_test_objects,sim)
$(call gpu_test,field_gpu): $$(call field_test_objects,gpu)

$(call program,sim,sim/field/cone): $$(call sim_objects,$(field_tests)/cone.cu $(FIELD_SOURCES) $$(MEMORY_SOURCES))
$(call full_test,host,field_traffic): $(call host_objects,$(field_tests)/traffic_test.cpp) \
    $$(SIMULATE_OBJECTS) | $(BUILD)/sim/field/cone
