simulator_tests := $(call joined_object,support/simulator/tests)
$(simulator_tests): private EXTRA_FLAGS += -DSIMCC_HOST_COMPILER='"$(CXX)"'

$(call test,host,simulator): $(simulator_tests) $(SIMCC_OBJECTS) \
    $(call host_objects,support/simulator/paging/joined.cpp support/simulator/cards/card.cpp \
    support/simulator/timing/resource.cpp) $(card_tables) $$(CALIBRATION_OBJECTS) \
    | $(SIMCC) $(SIM_RUNTIME) $(BUILD)/sim/published $(BUILD)/bin/show-trace \
    $(BUILD)/tests/large_pages.so $(BUILD)/sim/jacobi $(BUILD)/sim/probes

$(BUILD)/tests/large_pages.so: support/simulator/tests/large_pages/host.cpp $(BUILD)/settings/host
	$(call step,c++,$<) $(CXX) $(host_flags) -shared -fPIC $< -ldl -o $(partial) && $(publish)
