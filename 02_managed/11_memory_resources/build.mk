# The standard containers compile much faster unoptimised.
memory_resources.flags = -Xcompiler -O0
$(call sim_objects,02_managed/11_memory_resources/checker/driver.cpp): private EXTRA_FLAGS += -O0
