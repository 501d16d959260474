pixeltrack := 04_pixel_pipeline/pixeltrack

PIXEL_IO_OBJECTS := $(call host_objects,$(wildcard $(pixeltrack)/io/*.cpp))
PIXEL_CPU_OBJECTS := $(call host_objects,$(wildcard $(pixeltrack)/cpu/*.cpp))

include $(wildcard $(pixeltrack)/*/build.mk)
