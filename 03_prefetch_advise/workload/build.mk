WORKLOADS += shared_table
shared_table.stage := 03
shared_table.sources := 03_prefetch_advise/workload/shared_table.cu
shared_table.sim_arguments := --shrink auto --warmup 0 --trials 1
shared_table.gpu_arguments := --channels 16777216 --shrink auto --trials 5

WORKLOADS += sparse_lookup
sparse_lookup.stage := 03
sparse_lookup.sources := 03_prefetch_advise/workload/sparse_lookup.cu
sparse_lookup.sim_arguments := --shrink auto --warmup 0 --trials 1
sparse_lookup.gpu_arguments := --entries 67108864 --lookups 1024 --shrink auto --trials 5

$(call test,host,03_workload): $(call host_objects,03_prefetch_advise/workload/workloads_test.cpp) \
    $$(SIMULATE_OBJECTS) | $(BUILD)/sim/shared_table $(BUILD)/sim/sparse_lookup
