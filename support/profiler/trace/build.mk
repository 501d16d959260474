TRACE_OBJECTS := $(call host_objects,$(wildcard support/profiler/trace/*.cpp))
# Apart, since it needs the text objects, which the simulator's runtime does without.
LIMITS_OBJECTS := $(call unoptimised,$(call host_objects,support/profiler/trace/limits/limits.cpp))

$(call program,host,bin/show-trace): $(call host_objects,support/profiler/trace/show/main.cpp) \
    $(TRACE_OBJECTS) $(LIMITS_OBJECTS) $$(TEXT_OBJECTS)

$(call test,host,trace): $(call host_objects,$(addprefix support/profiler/trace/,tests/trace_test.cpp \
    tests/silence_test.cpp cupti/silence.cpp)) $(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) | $(BUILD)/bin/show-trace

# Used once for each record, and slow to optimise.
$(call host_objects,support/profiler/trace/codec.cpp): EXTRA_FLAGS := -O1

# --- CUPTI, where support/make/toolkit.mk found it ---

cupti_objects = $(call host_objects,$(patsubst %,support/profiler/trace/cupti/%.cpp,$1))
CUPTI_OBJECTS := $(call cupti_objects,collector counters decode library recorder silence)
CUPTI_LIBS := $(if $(cupti_library),-Xlinker -rpath -Xlinker $(cupti_library)) -ldl

# Every workload on a GPU obeys GPU_TRACE. The stages have registered theirs by now.
ifneq ($(HAVE_CUPTI),)
$(WORKLOADS:%=$(BUILD)/gpu/%): $(call cupti_objects,traced_main) $(CUPTI_OBJECTS) $(TRACE_OBJECTS)
$(WORKLOADS:%=$(BUILD)/gpu/%): private LIBS += -Xlinker --wrap=main $(CUPTI_LIBS)
endif

# --- Its tests, which need no GPU ---

cupti_tests := $(call host_objects,$(wildcard support/profiler/trace/tests/cupti_*.cpp))
need_toolkit := $(filter-out %/silence.cpp.o,$(CUPTI_OBJECTS)) $(cupti_tests)
$(need_toolkit): private EXTRA_FLAGS := -O0 $(cupti_includes) -fno-strict-aliasing
$(need_toolkit): $(BUILD)/settings/gpu

# A stand-in for CUPTI, and a program to trace with it.
mock_cupti := $(BUILD)/mock_cupti
$(mock_cupti)/libcupti.so: support/profiler/trace/tests/mock_cupti.cpp $(BUILD)/settings/gpu
	$(call step,c++,$<) $(CXX) $(host_flags) -O0 $(cupti_includes) -shared -fPIC $< -o $(partial) && \
	    $(publish) && ln -sf $(@F) $@.12 && ln -sf $(@F) $@.13
$(mock_cupti)/program: private LIBS += -Xlinker --wrap=main -ldl
$(call program,host,mock_cupti/program): $(filter %/cupti_program.cpp.o,$(cupti_tests)) \
    $(call cupti_objects,traced_main) $(CUPTI_OBJECTS) $(TRACE_OBJECTS)

ifneq ($(HAVE_CUPTI),)
$(call full_test,host,trace_cupti): $(filter %_test.cpp.o,$(cupti_tests)) $(call cupti_objects,decode) \
    $(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) | $(mock_cupti)/libcupti.so $(mock_cupti)/program
endif
