CALIBRATION_OBJECTS = $(call host_objects,support/simulator/calibration/experiments.cpp) \
    $(TRACE_OBJECTS) $(SYSTEM_OBJECTS)

$(call program,host,bin/calibrate): $(call host_objects,support/simulator/calibration/main.cpp) \
    $$(CALIBRATION_OBJECTS) $$(TEXT_OBJECTS)

published_sources := $(wildcard support/simulator/calibration/published/*.cu)
$(call program,sim,sim/published): $(call sim_objects,$(published_sources))

ifneq ($(HAVE_CUPTI),)
$(BUILD)/gpu/published: private LIBS += $(CUPTI_LIBS)
$(call program,gpu,gpu/published): $(call gpu_objects,$(published_sources)) $$(CUPTI_OBJECTS) $$(TRACE_OBJECTS)
endif

# Why there is no measured column; empty if there is one.
not_measured = $(if $(filter off,$(MANAGED)),MANAGED=off,$(if $(filter-out gpu,$(chosen_backend)),\
    $(backend_reason),$(if $(HAVE_CUPTI),,the toolkit has no CUPTI)))
measured_program = $(if $(filter calibrate,$(MAKECMDGOALS)),$(if $(not_measured),,$(BUILD)/gpu/published))

include $(wildcard support/simulator/calibration/*/build.mk)

# With a GPU, the model is given that card's constants and judged on its times. These need no
# managed memory.
measures_card = $(and $(filter calibrate,$(MAKECMDGOALS)),$(filter gpu,$(chosen_backend)))
own_card := $(BUILD)/card.txt
card_times = $(if $(measures_card),$(BUILD)/card_times.txt,$(timed_folder)/recording.txt)

.PHONY: calibrate
calibrate: $(BUILD)/sim/timed_cases $$(if $$(measures_card),$(BUILD)/gpu/timed_cases $(measuring_programs))
calibrate: $(BUILD)/bin/calibrate $(BUILD)/sim/published $$(measured_program) ## compare the simulator with published profiles and a card's times, and measure your GPU
	@$< $(BUILD)/calibration.csv $(BUILD)/sim/published $(measured_program)
	@$(if $(not_measured),echo "No paging was measured on a GPU ($(strip $(not_measured))).")
	@echo
	@$(if $(measures_card),$(launch) support/simulator/calibration/measure/describe.sh $(own_card) \
	    $(card_times) '$(nvcc_version)' $(BUILD)/gpu/timed_cases $(measuring_programs))
	@SIM_GPU=$(if $(measures_card),$(own_card),h100) $(BUILD)/sim/timed_cases 1 | \
	    $(timed_folder)/compare.sh $(card_times) -
	@$(if $(measures_card),echo "To model this GPU: export SIM_GPU=$(abspath $(own_card))")
