# What the exercises of stage 04 are linked with.

checking := 04_pixel_pipeline/pixeltrack/checking
ODD_EVENTS := $(call host_objects,$(checking)/odd_events.cpp)
checking_host_objects := $(call unoptimised,$(call host_objects,$(patsubst %,$(checking)/%.cpp,events differences truth)))

# $(call application_without,SOURCES,sim or gpu): the kernels and modules, less some files' names.
application_without = $(call $2_objects,$(filter-out $(addprefix %/,$1),$(PIXEL_DEVICE_SOURCES)))

# $(call checked_application,SOURCES,sim or gpu): the same, with all that a driver needs round it.
checked_application = $(call application_without,$1,$2) $(call $2_objects,$(checking)/chain.cpp) \
    $(checking_host_objects) $(PIXEL_SCHEDULER_OBJECTS) $(PIXEL_CPU_OBJECTS) $(PIXEL_IO_OBJECTS) \
    $(PIXEL_GENERATOR_OBJECTS) $(PIXEL_DISPLAY_OBJECTS) $(SYSTEM_OBJECTS) \
    $(ODD_EVENTS) $(call host_objects,$(generator)/survey/performance.cpp)
CHECKING_LIBS := -ltbb -lfmt

# Each of these takes the place of the file of its name in pixeltrack/kernels/.
step_exercises := unpack clusters hits doublets ntuplets fit vertices

$(foreach name,$(step_exercises),$(eval $(name).libs := $(CHECKING_LIBS))$(foreach backend,sim gpu,\
    $(eval $(name).$(backend)_objects = $$(call checked_application,$(name).cu,$(backend)) \
        $(call $(backend)_objects,$(checking)/step_bench.cpp))))

# --- The application with the seven solutions for its steps. A handout has none. ---

plain_steps := $(wildcard $(foreach name,$(step_exercises),solutions/04_pixel_pipeline/*/$(name).cu))
ifneq ($(plain_steps),)

$(foreach step,$(plain_steps),$(eval \
    $(call sim_objects,$(step)): private EXTRA_FLAGS = -I$(patsubst solutions/%/,%,$(dir $(step)))))

plain_objects = $(call $1_objects,$(plain_steps)) $(call application_without,$(step_exercises:=.cu),$1) \
    $(pixel_app_objects) $(PIXEL_SCHEDULER_OBJECTS) $(PIXEL_CPU_OBJECTS) $(PIXEL_IO_OBJECTS) \
    $(PIXEL_DISPLAY_OBJECTS) $(SYSTEM_OBJECTS)
$(call program,sim,sim/pixeltrack-plain): $$(call plain_objects,sim)
$(call program,gpu,gpu/pixeltrack-plain): $$(call plain_objects,gpu)

$(call test,host,04_plain_steps): $(call unoptimised,$(call host_objects,$(checking)/tests/plain_steps_test.cpp)) \
    $$(pixel_test_inputs) | $(BUILD)/sim/pixeltrack-plain $(BUILD)/sim/pixeltrack
$(BUILD)/sim/pixeltrack-plain $(BUILD)/gpu/pixeltrack-plain $(BUILD)/tests/04_plain_steps: private LIBS += -ltbb

endif
