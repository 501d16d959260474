# A program links $(call service_objects,sim) or $(call service_objects,gpu), and -ltbb. One that
# only schedules CPU tasks needs just $(WORKER_OBJECTS).
WORKER_OBJECTS := $(call host_objects,support/libraries/service/workers.cpp)
service_sources := $(addprefix support/libraries/service/,launcher.cpp loan.cpp managed_block.cpp shape.cpp)
service_objects = $(call $1_objects,$(service_sources)) $(call container_objects,$1) $(WORKER_OBJECTS)

service_tests := $(addprefix support/libraries/service/tests/,service_test.cpp wrappers.cu)
# Under the simulator, compiling these takes far longer than running them.
$(call sim_objects,support/libraries/service/%): private EXTRA_FLAGS += -O0
$(call test,sim,service): $(call sim_objects,$(service_tests)) $$(call service_objects,sim) $$(SYSTEM_OBJECTS)
$(call gpu_test,service_gpu): $(call gpu_objects,$(service_tests)) $$(call service_objects,gpu)

service_benchmark := $(call program,gpu,gpu/service_benchmark)
$(service_benchmark): $(call gpu_objects,support/libraries/service/benchmark.cu) $$(call service_objects,gpu)
$(BUILD)/tests/service $(BUILD)/tests/service_gpu $(service_benchmark): private LIBS += -ltbb

.PHONY: bench-service
bench-service: $(service_benchmark) ## measure the launch service's latency; needs nvcc, and a GPU for launches
	@$(launch) $<
