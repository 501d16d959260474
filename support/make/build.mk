$(call test,host,make): $(call joined_object,support/make/tests) $$(SYSTEM_OBJECTS)
