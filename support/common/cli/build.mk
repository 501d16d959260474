# Tested through the programs that use it: the workloads, pixeltrack and its generator.
CLI_OBJECT := $(call unoptimised,$(call host_objects,support/common/cli/command_line.cpp))
