# Templates and charts, for every page. Its tests are among those of support/profiler/report/.

# $(call template_objects,FOLDER): that folder's templates, each as a string to link into a program.
template_objects = $(patsubst %,$(BUILD)/objects/template/%.o,$(wildcard $1/*.html $1/*.css $1/*.svg))

$(BUILD)/objects/template/%.o: % $(BUILD)/settings/host
	$(call step,embed,$<) printf 'extern "C" const char %s[] = R"template(%s\n)template";' \
	    $(subst .,_,$(<F)) "$$(cat $<)" | $(CXX) -x c++ -c - -o $(partial) && $(publish)
.PRECIOUS: $(BUILD)/objects/template/%.o

PAGE_OBJECTS := $(call joined_object,support/profiler/page) $(call template_objects,support/profiler/page) \
    $(call host_objects,support/common/text/numbers.cpp)
