# The task runner behind `make profile`, `make study` and `make grade`. See docs/cluster.md.

TASK_OBJECTS := $(call joined_object,support/cluster/tasks,fingerprint) \
    $(call host_objects,support/cluster/tasks/fingerprint.cpp)

# A KIND of job sets KIND.tool, KIND.results and KIND.choices, and has a target KIND-ready that builds
# what it needs. These two recipes take the KIND.
plan_job = @$($1.tool) plan $($1.results) $($1.choices)
run_job = @$($1.tool) all $($1.results) --jobs $(JOBS) $(if $(launch),--launch $(BUILD)) $($1.choices)

$(call test,host,tasks): $(call host_objects,support/cluster/tasks/tests/runner_test.cpp) \
    $(TASK_OBJECTS) $$(SYSTEM_OBJECTS)
