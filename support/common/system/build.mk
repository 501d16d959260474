SYSTEM_OBJECTS := $(call host_objects,$(wildcard support/common/system/*.cpp))

$(call test,host,system): $(call host_objects,support/common/system/tests/system_test.cpp) $(SYSTEM_OBJECTS)
