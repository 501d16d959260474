jagged_vector.flags = -include 02_managed/12_jagged_vector/checker/late_atomics.h
# The driver's containers take longer to optimise than to run.
$(call sim_objects,02_managed/12_jagged_vector/checker/driver.cpp): private EXTRA_FLAGS += -O0
