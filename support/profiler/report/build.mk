# The programs that write reports, and the targets that use them. See docs/profile.md.

report_objects_of = $(call host_objects,$(patsubst %,support/profiler/report/%.cpp,$1))
# They run for a moment, and every first profile waits for them to be built.
$(call report_objects_of,%): EXTRA_FLAGS := -O0
# This one replays every event of a long run on every slice of the page map.
$(call report_objects_of,analysis/residency): EXTRA_FLAGS := -O1

own_report_objects := $(call report_objects_of,run analysis/residency) \
    $(call joined_object,support/profiler/report/analysis,residency) \
    $(call joined_object,support/profiler/report/html) $(call template_objects,support/profiler/report/html)
report_objects = $(own_report_objects) $(LIMITS_OBJECTS) $(PAGE_OBJECTS) $(TEXT_OBJECTS) $(TRACE_OBJECTS) $(SYSTEM_OBJECTS)

PROFILE_TOOL := $(call program,host,bin/profile)
$(PROFILE_TOOL): $(call joined_object,support/profiler/report/profile) $$(report_objects) $$(TASK_OBJECTS)

# The same report for `make sim` and `make profile EX=`.
TRACE_REPORT := $(call program,host,bin/trace-report)
$(TRACE_REPORT): $(call report_objects_of,trace_report) $$(report_objects)

$(call test,host,report): $(call joined_object,support/profiler/report/tests,pages_test) \
    $(call report_objects_of,profile/csv profile/program profile/table) $$(report_objects) \
    | $(PROFILE_TOOL) $(SIMCC) $(SIM_RUNTIME)
$(call full_test,host,report_pages): $(call report_objects_of,tests/pages_test) $$(report_objects) \
    $$(sandbox_objects) $$(checking_objects) \
    | $(TRACE_REPORT) $$(WORKBOOK) $(BUILD)/bin/show-trace sim-parts-jacobi_migrations

#: VARIANTS=a,b | only these of explicit, managed, prefetch, advise and prefetch_advise
#: PROFILE_DIR=dir | where make profile writes (build/profile)
#: CHECK=memcheck|racecheck|initcheck|synccheck | what make sanitize looks for (memcheck)
PROFILE_DIR ?= $(BUILD)/profile
profile_folder = $(call path_word,$(PROFILE_DIR))
profile.tool = $(PROFILE_TOOL)
profile.results = $(profile_folder)

.PHONY: profile profile-plan profile-ready compare-counts nsys sanitize
profile: ## compare the variants at each stage; writes results.csv and report.html
compare-counts: ## check the simulator's bytes for explicit against CUPTI's on this GPU
nsys: ## record the workloads with Nsight Systems
sanitize: ## run the workloads under compute-sanitizer

# Their rules are read only when asked for, so that other targets never probe the GPU.
ifneq ($(filter compare-counts nsys sanitize,$(MAKECMDGOALS)),)
include support/profiler/report/profile/gpu_tools.mk
endif

ifeq ($(call typed,EX),)
ifneq ($(filter profile profile-plan,$(MAKECMDGOALS) $(submitted)),)
include support/profiler/report/profile/profile.mk
endif
else ifneq ($(filter profile-plan,$(MAKECMDGOALS) $(submitted:=-plan)),)
$(error A job array profiles the stages' workloads. For one exercise: make profile EX=$(call typed,EX))
else
# The recipe is that of support/course/workbook/.
profile: $(TRACE_REPORT)
profile: export WORKBOOK_PROFILE_DIR = $(patsubst ~/%,$(HOME)/%,$(PROFILE_DIR))
endif
