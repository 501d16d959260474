WORKLOADS += scale_vector
scale_vector.stage := 01
scale_vector.sources := 01_basics/workload/scale_vector.cu
scale_vector.sim_arguments := --shrink auto --warmup 0 --trials 1
scale_vector.gpu_arguments := --count 67108864 --shrink auto --trials 5

$(call test,host,01_workload): $(call host_objects,01_basics/workload/scale_vector_test.cpp) \
    $$(SIMULATE_OBJECTS) | $(BUILD)/sim/scale_vector
