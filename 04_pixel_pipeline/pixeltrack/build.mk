pixeltrack := 04_pixel_pipeline/pixeltrack
pixel_objects = $(call host_objects,$(filter-out $(addprefix %/,$2),$(wildcard $(pixeltrack)/$1/*.cpp)))

# Plain C++, shared by all three back ends.
PIXEL_IO_OBJECTS := $(call pixel_objects,io)
PIXEL_CPU_OBJECTS := $(call pixel_objects,cpu,lane.cpp)
PIXEL_SCHEDULER_OBJECTS := $(call pixel_objects,scheduler)
pixel_app_objects := $(call pixel_objects,app)

# What sets the back ends apart.
PIXEL_CPU_LANE := $(call host_objects,$(pixeltrack)/cpu/lane.cpp)
PIXEL_DEVICE_SOURCES = $(wildcard $(pixeltrack)/kernels/*.cu $(pixeltrack)/modules/*.cpp) $(MEMORY_SOURCES)

pixel_programs := $(foreach backend,cpu sim gpu,$(BUILD)/$(backend)/pixeltrack)
$(pixel_programs): private LIBS += -ltbb
$(pixel_programs): $(pixel_app_objects) $(PIXEL_SCHEDULER_OBJECTS) $(PIXEL_CPU_OBJECTS) \
    $(PIXEL_IO_OBJECTS) $$(SYSTEM_OBJECTS)

$(BUILD)/cpu/pixeltrack: $(PIXEL_CPU_LANE) $(LINK_HOST)
	$(link_host)

$(BUILD)/sim/pixeltrack: $$(call sim_objects,$$(PIXEL_DEVICE_SOURCES)) $(LINK_SIM)
	$(link_sim)

$(BUILD)/gpu/pixeltrack: $$(call gpu_objects,$$(PIXEL_DEVICE_SOURCES)) $(LINK_GPU)
	$(link_gpu)

gpu-programs: $(BUILD)/gpu/pixeltrack

include $(wildcard $(pixeltrack)/*/build.mk)

.PHONY: pixeltrack
pixeltrack: $(if $(filter pixeltrack,$(MAKECMDGOALS)),$(BUILD)/$(chosen_backend)/pixeltrack)
pixeltrack: $(BUILTIN_DATA)/raw.bin ## build the pixel application for BACKEND=cpu, sim or gpu
	@echo "Built $< ($(backend_reason)). Try it with --validation, or --help."
