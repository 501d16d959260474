generator := $(pixeltrack)/generator

# event_generator alone. A program that uses it also needs PIXEL_IO_OBJECTS and SYSTEM_OBJECTS.
generator_production := $(addprefix $(generator)/,production.cpp output_folder.cpp truth_files.cpp)
PIXEL_GENERATOR_OBJECTS := \
    $(call host_objects,$(call joined,$(generator)/*.cpp,$(notdir $(generator_production))))

generator_inputs = $(call host_objects,$(generator_production)) $(PIXEL_GENERATOR_OBJECTS) \
    $(PIXEL_CPU_OBJECTS) $(PIXEL_IO_OBJECTS) $(SYSTEM_OBJECTS)
generator_survey := $(call host_objects,$(wildcard $(generator)/survey/*.cpp))
generator_programs := $(BUILD)/bin/generate-events $(BUILD)/bin/survey-events

$(generator_programs): private LIBS += -ltbb
$(generator_programs): $$(generator_inputs) $$(CLI_OBJECT)
$(call program,host,bin/generate-events): $(call host_objects,$(generator)/programs/generate_events.cpp)
$(call program,host,bin/survey-events): $(call host_objects,$(generator)/programs/survey_events.cpp) \
    $(generator_survey)

# $(call generate_data,FLAGS) is the recipe of a raw.bin, which appears last and so stands for all.
# The files replace their forerunners one by one, since another make's programs may be reading those.
generate_data = $(call step,events,$(@D)) $< --output $(partial) $1 >/dev/null && \
    find $(partial) -type f ! -name $(@F) -exec mv -ft $(@D) {} + && mv -f $(partial)/$(@F) $@

# The data set of stage 04 when DATA is not given.
BUILTIN_DATA := $(BUILD)/data/builtin
$(BUILTIN_DATA)/raw.bin: $(BUILD)/bin/generate-events
	$(call generate_data,--events 10 --pileup 50 --seed 1)

#: EVENTS=n PILEUP=mu | for events and survey: how many, and the mean pile-up (50)
#: SEED=n OUTPUT=dir | for events and survey: the seed (1); where events go (build/data/events)
generator_flag = $(if $(value $2),$1 $(call as_text,$(value $2)))
generator_flags = $(call generator_flag,--events,EVENTS) $(call generator_flag,--pileup,PILEUP) \
    $(call generator_flag,--seed,SEED)

.PHONY: events survey
events: $(BUILD)/bin/generate-events ## generate a pixel data set, for use as DATA
	@$< --output $(call path_word,$(or $(value OUTPUT),$(BUILD)/data/events)) $(generator_flags)

survey: $(BUILD)/bin/survey-events ## measure tracking efficiency, fakes and pulls on generated events
	@$< $(generator_flags)

$(BUILD)/tests/04_generator: private LIBS += -ltbb
$(call test,host,04_generator): $(call joined_object,$(generator)/tests) \
    $(generator_survey) $$(generator_inputs) | $(generator_programs)
