# The pictures in the lessons. See docs/exercises.md.

picture_objects := $(call joined_object,support/course/pictures,main) \
    $(call template_objects,support/course/pictures) $(report_objects)

$(call program,sim,sim/picture-scenes): $(call sim_objects,support/course/pictures/scenes.cu)

$(call program,host,bin/pictures): $(call host_objects,support/course/pictures/main.cpp) \
    $$(picture_objects) | $(BUILD)/sim/picture-scenes

$(call test,host,pictures): $(call unoptimised,$(call host_objects,support/course/pictures/tests/pictures_test.cpp)) \
    $$(picture_objects) $$(call workbook_objects,tests/samples grading/text) | $(BUILD)/sim/picture-scenes

.PHONY: pictures
pictures: $(BUILD)/bin/pictures ## draw the lessons' pictures again, from simulated runs
	@$< $(BUILD)
