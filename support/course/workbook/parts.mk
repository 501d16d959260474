# What a check needs besides the student's file, in $(BUILD)/exercises/NAME: the test, the driver,
# and the commands that compile that file and link it. The target is sim-parts-NAME.

rule_objects := $(call unoptimised,$(call workbook_objects,grading/main)) \
    $(call joined_object,support/course/workbook/grading/rules)

# Reading Catch2 takes longer than compiling a test, so it is done once for all of them.
grading_header := $(BUILD)/exercises/grading.hpp
$(grading_header).gch: $(wildcard support/course/workbook/grading/*.hpp) support/profiler/trace/record.hpp \
    $(BUILD)/settings/host
	$(call step,c++,support/course/workbook/grading/grading.hpp) \
	    echo '#include "workbook/grading/grading.hpp"' $(call write_to,$(grading_header)) && \
	    $(CXX) $(host_flags) -O0 -x c++-header $(grading_header) -o $(partial) && $(publish)
.PRECIOUS: $(grading_header).gch

# g++ 13 wrongly takes the reference that observations() returns for one to its argument.
exercise_test_objects := $(call host_objects,$(exercise_folders:%=%/checker/test.cpp))
$(exercise_test_objects): $(grading_header).gch
$(exercise_test_objects): private EXTRA_FLAGS := -O0 -include $(grading_header) \
    -Wno-dangling-reference

exercise_tests := $(foreach name,$(exercises),$(call program,host,exercises/$(name)/test))
$(exercise_tests): private LIBS += -lCatch2
$(exercise_tests): $(BUILD)/exercises/%/test: $$(call host_objects,$$($$*.folder)/checker/test.cpp) \
    $(rule_objects) $(reading_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS)

# $(call driver_objects,NAME,sim or gpu): all that a student's file is linked with. Making data and
# references never meets CUDA's memory, so it need not be slowed by watching.
driver_objects = $(call $2_objects,$(wildcard $($1.folder)/checker/driver.c*) \
    support/course/workbook/driver/driver.cpp) $(call workbook_objects,driver/data driver/jacobi driver/temporary_files) \
    $($1.$2_objects) $(if $(filter sim,$2),$(host_heap_object))

# With no lines of its own, so that a diagnosis of `free` names the student's.
host_heap_object := $(call workbook_objects,driver/host_heap)
$(host_heap_object): private EXTRA_FLAGS := -g0 -Wno-sized-deallocation
host_heap_flags := -Xlinker --wrap=free -Xlinker --wrap=realloc

# $(call write_command,FILE,COMMAND) writes one word a line, for the loop to run on a student's file.
write_command = mkdir -p $(BUILD)/exercises/$* && to=$(BUILD)/exercises/$*/$1 && \
    printf '%s\n' $2 > $$to.partial-$(make_id) && mv -f $$to.partial-$(make_id) $$to
student_flags = $(call stage_includes,$($*.folder)) -I$($*.folder) $($*.flags) -c

# Stands for the word NVCC in a command. Written there, it would reach other makes that share BUILD.
export WORKBOOK_NVCC := $(HAVE_NVCC)
export WORKBOOK_NVCC_PROBLEM := $(nvcc_problem)

sim_parts := $(exercises:%=sim-parts-%)
gpu_parts := $(exercises:%=gpu-parts-%)
.PHONY: $(sim_parts) $(gpu_parts)

# A warning never fails a student, so these commands undo WERROR=on.
without_werror = $(subst $(comma)-Werror,,$(subst -Werror all-warnings,,$1))

$(sim_parts): sim-parts-%: $(BUILD)/exercises/%/test $$(call driver_objects,$$*,sim) $$($$*.inputs) $(LINK_SIM)
	@$(call write_command,sim.compile,$(SIMCC) $(call without_werror,$(sim_flags)) $(student_flags))
	@$(call write_command,sim.link,$(SIMCC) OBJECT $(link_inputs) $(host_heap_flags) $(link_flags) $($*.libs))
	@$(call write_command,nvcc.compile,NVCC $(common_flags) -ccbin $(CXX) \
	    --expt-relaxed-constexpr --extended-lambda -Wno-deprecated-gpu-targets $(NVCCFLAGS) $(student_flags))

$(gpu_parts): gpu-parts-%: $$(call driver_objects,$$*,gpu) $(LINK_GPU)
	@$(call write_command,gpu.compile,$(NVCC) $(call without_werror,$(gpu_flags)) $(student_flags))
	@$(call write_command,gpu.link,support/libraries/guard/link.sh $(NVCC) -ccbin $(CXX) $(arch_flags) OBJECT \
	    $(link_inputs) $(link_flags) $($*.libs))
