WORKLOADS += scale_vector
scale_vector.stage := 01
scale_vector.sources := 01_basics/workload/scale_vector.cu
scale_vector.sim_arguments := --warmup 0 --trials 1
scale_vector.gpu_arguments := --count 67108864
