# The event display. support/profiler/page/ comes with it.
# It runs once, and compiles much faster unoptimised.
pixel_display_objects := $(call unoptimised,$(call host_objects,$(wildcard $(pixeltrack)/display/*.cpp)))
PIXEL_DISPLAY_OBJECTS = $(pixel_display_objects) $(call template_objects,$(pixeltrack)/display) $(PAGE_OBJECTS)

$(pixel_programs): $$(PIXEL_DISPLAY_OBJECTS)

$(call test,host,04_display): $(call unoptimised,$(call host_objects,$(pixeltrack)/display/tests/display_test.cpp)) \
    $$(PIXEL_DISPLAY_OBJECTS) $(PIXEL_CPU_OBJECTS) $(PIXEL_IO_OBJECTS) $$(SYSTEM_OBJECTS) \
    | $(BUILD)/cpu/pixeltrack $(BUILD)/sim/pixeltrack $$(BUILTIN_DATA)/raw.bin
