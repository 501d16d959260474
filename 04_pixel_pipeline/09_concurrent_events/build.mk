concurrent_events_objects = $(call checked_application,,$1) $(call workbook_objects,driver/fair_clock) \
    $(call $1_objects,$(concurrent_events.folder)/checker/slow_gpu.cpp)
concurrent_events.sim_objects = $(call concurrent_events_objects,sim)
concurrent_events.gpu_objects = $(call concurrent_events_objects,gpu)

# The student's file only schedules, and oneTBB's headers compile much faster unoptimised.
concurrent_events.flags = -Xcompiler -O0

# See checker/slow_gpu.cpp.
concurrent_events.libs = $(CHECKING_LIBS) -Xlinker --wrap=cudaLaunchHostFunc \
    -Xlinker --wrap=cudaStreamAddCallback
