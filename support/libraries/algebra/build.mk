# The library is all headers, so only its tests are built here.

algebra_tests := support/libraries/algebra/tests
$(call test,host,algebra): $(call host_objects,$(algebra_tests)/matrix_test.cpp)

# Eigen's kernels are too slow to compile for `make test`.
algebra_backends = $(call host_objects,$(algebra_tests)/backends_test.cpp) \
    $(call $1_objects,$(algebra_tests)/update_kernel.cu) $(call container_objects,$1)
$(call sim_objects,$(algebra_tests)/update_kernel.cu): private EXTRA_FLAGS += -O0
$(call full_test,sim,algebra_backends): $$(call algebra_backends,sim)
$(call gpu_test,algebra_backends_gpu): $$(call algebra_backends,gpu)
