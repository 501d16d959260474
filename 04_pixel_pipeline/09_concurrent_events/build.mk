concurrent_events_objects = $(call checked_application,,$1) $(call workbook_objects,driver/fair_clock) \
    $(call $1_objects,$(concurrent_events.folder)/checker/slow_gpu.cpp)
concurrent_events.sim_objects = $(call concurrent_events_objects,sim)
concurrent_events.gpu_objects = $(call concurrent_events_objects,gpu)

# The student's file only schedules, and oneTBB's headers compile much faster unoptimised.
concurrent_events.flags = -Xcompiler -O0

# These are the simulator's cudaLaunchHostFunc and cudaStreamAddCallback. See checker/slow_gpu.cpp.
concurrent_events.libs = $(CHECKING_LIBS) \
    -Xlinker --wrap=_Z18cudaLaunchHostFuncP11CUstream_stPFvPvES1_ \
    -Xlinker --wrap=_Z21cudaStreamAddCallbackP11CUstream_stPFvS0_9cudaErrorPvES2_j
