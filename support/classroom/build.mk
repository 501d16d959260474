# For instructors: `make handout` and `make grade`. See docs/teaching.md.

.PHONY: handout grade grade-plan

handout: | $(BUILD) ## pack the course for students, without solutions
	@support/classroom/handout.sh $(BUILD)/unified-memory-workbook.tar.gz $(exercise_folders)

# --- Grading ---

GRADE_TOOL := $(BUILD)/bin/grade
grade_objects := $(call host_objects,$(wildcard support/classroom/*.cpp))
$(grade_objects): EXTRA_FLAGS := -O0

$(GRADE_TOOL): private LIBS += -ltbb
$(GRADE_TOOL): $(grade_objects) $$(checking_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST)
$(GRADE_TOOL): $$(TASK_OBJECTS) $$(PARALLEL_TASK_OBJECTS) $$(TEXT_OBJECTS) $$(PAGE_OBJECTS)
	$(link_host)

#: SUBMISSIONS=dir | for grade: a folder for each student. STAGE= or EX=a,b selects exercises
#: GRADES=dir | where make grade writes (build/grades)
#: MEMORY_MIB=n | for grade: the memory of each process (2048). WORKBOOK_SECONDS= is the time (10)
MEMORY_MIB ?= 2048
submissions_word = $(call path_word,$(call typed,SUBMISSIONS))
grades_word = $(call path_word,$(or $(call typed,GRADES),$(BUILD)/grades))

named_exercises = $(subst $(comma), ,$(call typed,EX))
graded_exercises = $(if $(named_exercises),$(filter $(named_exercises),$(exercises)),$(call exercises_of,$(STAGE)))

grade: grade-plan ## grade each folder of SUBMISSIONS=; writes a gradebook, JUnit XML and feedback
	@$(launch) $(GRADE_TOOL) all $(grades_word) $(JOBS); $(GRADE_TOOL) gather $(grades_word)

# Mistakes are refused before anything is built.
check_grading_request = $(if $(filter grade grade-plan,$(MAKECMDGOALS) $(submitted)),\
    $(if $(call typed,SUBMISSIONS),,$(error Say where the students' folders are, with SUBMISSIONS=dir))\
    $(if $(shell test -d $(submissions_word) && echo yes),,$(error SUBMISSIONS=$(submissions_word) is not a folder))\
    $(foreach name,$(filter-out $(exercises),$(named_exercises)),\
        $(error There is no exercise '$(name)'.$(call did_you_mean,$(name),$(exercises)) `make progress` lists them all))\
    $(if $(graded_exercises),,$(error Stage $(STAGE) has no exercises)))

grade-plan: $$(check_grading_request) $(GRADE_TOOL) $$(addprefix sim-parts-,$$(graded_exercises))
	@$(GRADE_TOOL) plan $(grades_word) $(submissions_word) $(BUILD) \
	    $(call as_text,$(or $(WORKBOOK_SECONDS),10)) $(call as_text,$(MEMORY_MIB)) $(graded_exercises)

include $(wildcard support/classroom/tests/build.mk)
