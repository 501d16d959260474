pixeltrack := 04_pixel_pipeline/pixeltrack

# Plain C++, shared by all three back ends.
pixel_cpu_sources := $(call joined,$(pixeltrack)/cpu/*.cpp,fit.cpp lane.cpp) $(pixeltrack)/cpu/fit.cpp
PIXEL_CPU_OBJECTS := $(call host_objects,$(pixel_cpu_sources))
PIXEL_IO_OBJECTS := $(call host_objects,$(call joined,$(pixeltrack)/io/*.cpp))
PIXEL_SCHEDULER_OBJECTS := $(call host_objects,$(wildcard $(pixeltrack)/scheduler/*.cpp))
pixel_app_sources := $(call joined,$(pixeltrack)/app/*.cpp,validation.cpp) $(pixeltrack)/app/validation.cpp
pixel_app_objects = $(call host_objects,$(pixel_app_sources) support/libraries/workload/fit.cpp) $(CLI_OBJECT)

# Loops are vectorised only at -O3. The other two flags change no result, and let roots and
# comparisons go without calls and branches.
$(PIXEL_CPU_OBJECTS): private EXTRA_FLAGS += -O3 -fno-math-errno -fno-trapping-math
# The loop over tracks is vectorised only if the fit's loops over small matrices are all unrolled.
$(call host_objects,$(pixeltrack)/cpu/fit.cpp): private EXTRA_FLAGS += --param=max-completely-peeled-insns=1000

# What sets the back ends apart.
pixel_modules := $(call joined,$(pixeltrack)/modules/*.cpp)
PIXEL_DEVICE_SOURCES = $(wildcard $(pixeltrack)/kernels/*.cu) $(pixel_modules) \
    $(MEMORY_SOURCES) support/libraries/workload/backend.cpp
$(call program,host,cpu/pixeltrack): $(call host_objects,$(pixeltrack)/cpu/lane.cpp)
$(call program,sim,sim/pixeltrack): $$(call sim_objects,$$(PIXEL_DEVICE_SOURCES))
$(call program,gpu,gpu/pixeltrack): $$(call gpu_objects,$$(PIXEL_DEVICE_SOURCES))

pixel_programs := $(foreach backend,cpu sim gpu,$(BUILD)/$(backend)/pixeltrack)
$(pixel_programs): private LIBS += -ltbb
$(pixel_programs): $$(pixel_app_objects) $(PIXEL_SCHEDULER_OBJECTS) $(PIXEL_CPU_OBJECTS) \
    $(PIXEL_IO_OBJECTS) $$(SYSTEM_OBJECTS)

include $(wildcard $(pixeltrack)/*/build.mk)

.PHONY: pixeltrack
pixeltrack: $(if $(filter pixeltrack,$(MAKECMDGOALS)),$(BUILD)/$(chosen_backend)/pixeltrack)
pixeltrack: $(BUILTIN_DATA)/raw.bin ## build the pixel application for BACKEND=cpu, sim or gpu
	@echo "Built $(BUILD)/$(chosen_backend)/pixeltrack ($(backend_reason)). Try it with --validation, or --help."
