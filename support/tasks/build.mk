# What the tools behind `make profile`, `make study` and `make grade` share, and are tested with.
TASK_OBJECTS := $(call host_objects,support/tasks/list.cpp support/tasks/quoted_file.cpp)
# A program with this one needs -ltbb.
PARALLEL_TASK_OBJECTS := $(call host_objects,support/tasks/workers.cpp)
$(TASK_OBJECTS) $(PARALLEL_TASK_OBJECTS): EXTRA_FLAGS := -O0
