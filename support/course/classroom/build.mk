# For instructors: `make handout`, `make grade` and `make autograder`. See docs/teaching.md.

.PHONY: handout grade grade-plan grade-ready autograder

handout_file := $(BUILD)/unified-memory-workbook.tar.gz
handout: | $(BUILD) ## pack the course for students, without solutions
	@support/course/classroom/handout.sh $(handout_file) $(exercise_folders)

# --- Grading ---

classroom := support/course/classroom
# They wait for compilers, but for code.cpp, which reads every token of every answer.
grade_objects := $(call joined_object,$(classroom),main) $(call joined_object,$(classroom)/sandbox) \
    $(call joined_object,$(classroom)/hand_ins,code) $(call host_objects,$(classroom)/hand_ins/code.cpp)
grade_main := $(call unoptimised,$(call host_objects,$(classroom)/main.cpp $(classroom)/gradescope/zip.cpp))
grade_inputs = $(grade_objects) $(checking_objects) $(TASK_OBJECTS) $(PAGE_OBJECTS) $(TRACE_OBJECTS) \
    $(SYSTEM_OBJECTS)

GRADE_TOOL := $(call program,host,bin/grade)
$(GRADE_TOOL): $(grade_main) $$(grade_inputs)
$(GRADE_TOOL) $(BUILD)/tests/classroom $(BUILD)/bin/bench-grade: private LIBS += -larchive -lyaml-cpp

#: SUBMISSIONS=path | for grade: a platform's download, or a folder for each student
#: GRADES=dir | where make grade writes (build/grades)
#: ROSTER=file | for grade: the class's names, so that each has a row
#: MEMORY_MIB=n | for grade: the memory of each process (2048). WORKBOOK_SECONDS= is the time (10)
MEMORY_MIB ?= 2048
#: SANDBOX=on|off | off grades with no confinement. SANDBOX_READ="dirs" shows a confined compiler more
# Only the command line or the site's file can turn it off, and never a stray variable.
ifeq ($(filter file command,$(origin SANDBOX)),)
SANDBOX := on
endif
submissions_word = $(call path_word,$(call typed,SUBMISSIONS))

named_exercises = $(subst $(comma), ,$(call typed,EX))
graded_exercises = $(if $(named_exercises),$(filter $(named_exercises),$(exercises)),$(call exercises_of,$(STAGE)))

grading_limits = WORKBOOK_SECONDS=$(call as_text,$(or $(WORKBOOK_SECONDS),10)) \
    MEMORY_MIB=$(call as_text,$(MEMORY_MIB))

grade.tool = $(GRADE_TOOL)
grade.results = $(call path_word,$(or $(call typed,GRADES),$(BUILD)/grades))
grade.choices = SUBMISSIONS=$(submissions_word) ROSTER=$(call path_word,$(call typed,ROSTER)) \
    BUILD=$(BUILD) CXX=$(call as_text,$(CXX)) $(grading_limits) FOR=$(call typed,GRADING_FOR) \
    HANDOUT=$(handout_word) WHOLE_STAGES=$(if $(named_exercises),no,yes) \
    SANDBOX=$(SANDBOX) $(addprefix SANDBOX_READ=,$(SANDBOX_READ)) \
    $(foreach name,$(graded_exercises),EX=$(name) $(addprefix $(name).inputs=,$($(name).inputs)))

# Mistakes are refused before anything is built.
check_submissions = $(if $(filter grade grade-plan,$(MAKECMDGOALS) $(submitted)),\
    $(if $(call typed,SUBMISSIONS),,$(error Say where the hand-ins are, with SUBMISSIONS=))\
    $(if $(shell test -e $(submissions_word) && echo yes),,\
        $(error SUBMISSIONS=$(submissions_word) is not a folder or an archive))\
    $(call require_one_of,SANDBOX,on off))
check_exercises = $(if $(filter grade grade-% autograder,$(MAKECMDGOALS) $(submitted)),\
    $(foreach name,$(filter-out $(exercises),$(named_exercises)),\
        $(error There is no exercise '$(name)'.$(call did_you_mean,$(name),$(exercises)) `make progress` lists them all))\
    $(if $(graded_exercises),,$(error Stage $(STAGE) has no exercises)))

grade-ready: $$(check_submissions) $$(check_exercises) $(GRADE_TOOL) \
    $$(addprefix sim-parts-,$$(graded_exercises))

grade-plan: grade-ready
	$(call plan_job,grade)

grade: grade-ready ## grade SUBMISSIONS= on STAGE= or EX=a,b; writes a gradebook and feedback
	$(call run_job,grade)

autograder: handout $(GRADE_TOOL) ## pack an autograder for Gradescope, of STAGE= or EX=a,b
	@support/course/classroom/gradescope/pack.sh $(BUILD)/autograder.zip $(handout_file) $(GRADE_TOOL) \
	    EX=$(subst $(space),$(comma),$(strip $(graded_exercises))) $(grading_limits)

include $(wildcard support/course/classroom/tests/build.mk)
