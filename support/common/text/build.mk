# Numbers, characters and CSV, as every report writes them. Tested with support/profiler/report/.
TEXT_OBJECTS := $(call unoptimised,$(call host_objects,$(wildcard support/common/text/*.cpp)))
