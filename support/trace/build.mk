TRACE_OBJECTS := $(call host_objects,$(wildcard support/trace/*.cpp))

TESTS += $(BUILD)/tests/trace
$(BUILD)/tests/trace: $(call host_objects,support/trace/tests/trace_test.cpp) $(TRACE_OBJECTS) \
    $$(SYSTEM_OBJECTS) $(LINK_HOST)
	$(link_host)

# Used once for each record, and slow to optimise.
$(call host_objects,support/trace/codec.cpp): EXTRA_FLAGS := -O1

# --- CUPTI, which toolkits keep in one of several places ---

toolkit := $(if $(HAVE_NVCC),$(abspath $(dir $(realpath $(HAVE_NVCC)))..))
toolkit_folders := $(if $(toolkit),$(wildcard $(toolkit) $(toolkit)/targets/* $(toolkit)/extras/CUPTI))

# Not empty where CUPTI is installed.
HAVE_CUPTI := $(wildcard $(toolkit_folders:=/include/cupti.h))
cupti_library := $(dir $(firstword $(wildcard $(toolkit_folders:=/lib*/libcupti.so))))

CUPTI_OBJECTS := $(call host_objects,$(wildcard support/trace/cupti/*.cpp))
CUPTI_LIBS := $(if $(cupti_library),-L$(cupti_library) -Xlinker -rpath -Xlinker $(cupti_library)) -lcupti

cupti_test := $(call host_objects,support/trace/tests/cupti_test.cpp)
$(CUPTI_OBJECTS) $(cupti_test): EXTRA_FLAGS := $(toolkit_folders:%=-isystem %/include) -fno-strict-aliasing
$(CUPTI_OBJECTS) $(cupti_test): $(BUILD)/settings/gpu

FULL_TESTS += $(if $(HAVE_CUPTI),$(BUILD)/tests/trace_cupti)
$(BUILD)/tests/trace_cupti: $(cupti_test) $(filter %/decode.cpp.o,$(CUPTI_OBJECTS)) \
    $(TRACE_OBJECTS) $(LINK_HOST)
	$(link_host)
