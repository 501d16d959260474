WORKLOADS += jacobi
jacobi.stage := 02
jacobi.sources := 02_managed/workload/jacobi.cu
jacobi.sim_arguments := --shrink auto --warmup 0 --trials 1
jacobi.gpu_arguments := --width 8192 --height 4096 --sweeps 20 --shrink auto --trials 5

$(call test,host,02_workload): $(call host_objects,02_managed/workload/jacobi_test.cpp) \
    $$(SIMULATE_OBJECTS) | $(BUILD)/sim/jacobi
