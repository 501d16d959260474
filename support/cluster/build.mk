# Job arrays, and a student's folder beside a shared install. See docs/cluster.md.

.PHONY: submit gather submit-ready workspace

# --- make submit ---
# support/cluster/tasks/build.mk says what each kind of job provides.

job_kinds := profile study grade

#: WHAT=profile|study|grade | for submit and gather: the job; grade if SUBMISSIONS= is given, or profile
#: TASKS=3,7|failed | for submit: send only these tasks of the last job again
#: WAIT=on|off | for submit: off returns at once, and leaves the rest to make gather
WAIT := on
#: JOB_DIR=dir | where make submit keeps its scripts and logs (build/jobs)
JOB_DIR := $(BUILD)/jobs
SBATCH_GPU_FLAGS ?= --gpus=1 --cpus-per-task=8
SBATCH_CPU_FLAGS ?= --cpus-per-task=1 --mem=3G
submit: export SBATCH_FLAGS := $(SBATCH_FLAGS)
submit: export SBATCH_GPU_FLAGS := $(SBATCH_GPU_FLAGS)
submit: export SBATCH_CPU_FLAGS := $(SBATCH_CPU_FLAGS)

ifneq ($(filter submit gather,$(MAKECMDGOALS)),)
WHAT := $(job_kind)
$(call require_one_of,WHAT,$(job_kinds))
$(call require_one_of,WAIT,on off)
endif
job_folder = $(call path_word,$(JOB_DIR)/$(job_kind))

new_job = new $($(job_kind).tool) $($(job_kind).results) $($(job_kind).choices)

# Slurm's absence, or a job that is still in the queue, is better learnt before a long build.
submit-ready:
	@support/cluster/submit.sh $(job_folder) ready

submit: submit-ready $(submitted:%=%-ready) ## send a profile, a study or a class's grading to Slurm, and gather it
	@support/cluster/submit.sh $(job_folder) \
	    $(if $(submitted),$(new_job),again $(call as_text,$(call typed,TASKS)))
	@$(if $(filter on,$(WAIT)),support/cluster/gather.sh $(job_folder),\
	    echo "Next: make gather WHAT=$(job_kind)")

gather: ## wait for what make submit sent, and put the results together
	@support/cluster/gather.sh $(job_folder)

# --- make workspace ---

#: TO=dir | for workspace: the folder to make
workspace: ## make a student's own folder, TO=, that shares this copy of the course
	$(if $(call typed,TO),,$(error Say where your folder goes: make workspace TO=~/workbook))
	@support/cluster/workspace.sh $(call path_word,$(call typed,TO)) $(exercise_folders)

# All that students' commands need. Workspaces link to it: see support/make/share.sh.
prebuilt_backends = $(sort sim $(filter gpu,$(chosen_backend)))
prebuilt = $(WORKBOOK) $(BUILD)/bin/show-trace $(TRACE_REPORT) $(PROFILE_TOOL) $(STUDY_TOOL) \
    $(BUILD)/cpu/pixeltrack $(BUILTIN_DATA)/raw.bin $(study_data.sim)/raw.bin \
    $(foreach backend,$(prebuilt_backends),$(exercises:%=$(backend)-parts-%) $(WORKLOADS:%=$(BUILD)/$(backend)/%))

.PHONY: prebuild
prebuild: ## in a class's install, build once what every workspace shares
	@$(MAKE) BUILD=build $(patsubst $(BUILD)/%,build/%,$(prebuilt))
	@echo "Workspaces of this install now share its build ($(backend_reason))."

$(call full_test,host,cluster): $(call joined_object,support/cluster/tests) $$(sandbox_objects) \
    $$(checking_objects) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) \
    | $$(GRADE_TOOL) $$(PROFILE_TOOL) $$(STUDY_TOOL) $$(WORKBOOK) sim-parts-first_kernel \
    $(BUILD)/sim/scale_vector $(BUILD)/sim/pixeltrack $$(BUILTIN_DATA)/raw.bin
