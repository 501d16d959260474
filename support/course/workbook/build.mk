# The student's targets. Exercises are found by their folders, so a new one needs no line here: see
# docs/exercises.md.

exercise_folders := $(patsubst %/checker/test.cpp,%,$(sort $(wildcard 0*/[0-9][0-9]_*/checker/test.cpp)))
name_of_exercise = $(patsubst $(firstword $(subst _, ,$(notdir $1)))_%,%,$(notdir $1))
exercises := $(foreach folder,$(exercise_folders),$(call name_of_exercise,$(folder)))
name_folder = $(if $($1.folder),$(error $($1.folder) and $2 are both called $1. Rename one))\
    $(eval $1.folder := $2)
$(foreach folder,$(exercise_folders),$(call name_folder,$(call name_of_exercise,$(folder)),$(folder)))
# $(call exercises_of,STAGE)
exercises_of = $(strip $(foreach name,$(exercises),$(if $(filter $1%,$($(name).folder)),$(name))))

workbook_objects = $(call host_objects,$(patsubst %,support/course/workbook/%.cpp,$1))
# They spend their time waiting for compilers, and a student waits for them to be built.
reading_objects := $(call joined_object,support/course/workbook/grading,main) $(TEXT_OBJECTS) \
    $(call unoptimised,$(call workbook_objects,driver/fair_clock score/score))
checking_objects := $(call joined_object,support/course/workbook/loop,main) $(LIMITS_OBJECTS) \
    $(call unoptimised,$(call workbook_objects,score/references)) $(reading_objects)

WORKBOOK := $(call program,host,bin/workbook)
$(WORKBOOK): $(call unoptimised,$(call workbook_objects,loop/main)) $(checking_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS)

#: EX=name | the exercise; by default the first that is not solved
#: FILE=path | use this file in place of yours; for sim and tune, the sources, with the program's ARGS=
workbook_command = WORKBOOK_EX=$(call as_text,$(call typed,EX)) \
    WORKBOOK_FILE=$(call as_text,$(call typed,FILE)) WORKBOOK_STAGE=$(STAGE) WORKBOOK_BUILD=$(BUILD) \
    WORKBOOK_BACKEND=$(if $(filter auto gpu,$(BACKEND)),$(if $(gpu_usable),gpu)) \
    WORKBOOK_MISSING_GPU=$(call as_text,$(if $(filter gpu,$(BACKEND)),$(if $(gpu_usable),,$(gpu_detail)))) \
    $(WORKBOOK) $@

# Only the program knows which exercise is next. So make asks it, and builds that one's parts.
build_parts = parts=$$($(workbook_command) --needs) || exit; \
    [ -z "$$parts" ] || $(MAKE) --silent $$parts || { \
    echo "CANNOT RUN  the checker itself does not build here, for the reason above. Next: make doctor"; exit 2; }

student_targets := check run hint solution reset progress watch
.PHONY: $(student_targets)
check: ## check your file; by default the first exercise that is not solved
run: ## run your file, and show what moved
hint: ## show the next hint
solution: ## show how your file differs from the solution
reset: ## restore the starter of EX=name, keeping a backup of your file
progress: ## list every exercise with its state
watch: ## check again whenever you save

hint solution reset: $(WORKBOOK)
	@$(workbook_command)

.PHONY: scores
scores: ## record the scores of the starters and solutions; of STAGE= or EX=, or of all

check progress scores $(if $(call typed,EX),profile): $(WORKBOOK)
	+@$(build_parts); $(workbook_command)

# It leaves its program in BUILD, for gdb, so runs take turns. Some cluster file systems have no locks.
run: $(WORKBOOK)
	+@$(build_parts); exec 9>>$(BUILD)/run.lock; flock 9 2>/dev/null; $(workbook_command)

watch: $(WORKBOOK)
	+@while :; do $(build_parts); $(workbook_command); status=$$?; \
	    [ $$status = 1 ] || exit $$status; export WORKBOOK_MOVED_ON=1; done

ifneq ($(and $(filter cpu,$(BACKEND)),$(filter $(student_targets),$(MAKECMDGOALS))),)
$(error BACKEND=cpu runs no CUDA. For the exercises, use one of: auto gpu sim)
endif

include support/course/workbook/parts.mk support/course/workbook/nvcc.mk
include $(wildcard support/course/workbook/tests/build.mk)
