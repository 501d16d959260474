# Each .cu file here is a program that measures some of a card's constants.

measuring_sources := $(wildcard support/simulator/calibration/measure/*.cu)
measuring_programs := $(foreach name,$(notdir $(measuring_sources:.cu=)),$(call program,gpu,gpu/measure_$(name)))
$(measuring_programs): $(BUILD)/gpu/measure_%: $(call gpu_objects,support/simulator/calibration/measure/%.cu)
