# Runs the Catch2 programs in TESTS, FULL_TESTS and GPU_TESTS; compile.mk says how to add one. A slow
# case carries the tag [full], and a GPU's case that uses managed memory the tag [managed].

.PHONY: test test-full test-gpu

# With STAGE=, only the programs whose name starts with that stage's number. With EX=, only the one
# that tests that exercise.
selected = $(filter $(BUILD)/tests/$(or $(exercise_stage:=_exercises),$(STAGE:=_)%),$(slowest_first))
exercise_stage = $(firstword $(subst _, ,$($(call typed,EX).folder)))
# So that no core is left to finish one of these alone.
slowest_first = $(foreach name,simulator classroom 04_pixeltrack_kernels workbook,$(filter %/$(name),$1)) $1
run_tests = @$(if $(nvcc_problem),echo "Skipping what needs nvcc: $(nvcc_problem)";) \
    WORKBOOK_ROOT='$(CURDIR)' WORKBOOK_BUILD='$(abspath $(BUILD))' NVCC='$(NVCC)' NVCC12='$(NVCC12)' \
    $(if $(filter test-gpu,$@),$(launch),TEST_JOBS=$(JOBS)) support/make/run-tests.sh

test: $(call selected,$(TESTS)) ## run the tests; needs no GPU
	$(run_tests) '~[full]' $^

#: ONLY=slow | for test-full: leave out what make test runs
test-full: $(call selected,$(TESTS) $(FULL_TESTS)) | nvcc-builds ## add the slow tests and the nvcc builds
	$(run_tests) $(if $(filter slow,$(call typed,ONLY)),'[full]' $(filter $(TESTS),$^) \
	    --filter '*' $(filter $(FULL_TESTS),$^),'*' $^)

#: NVCC12=path | for test-full: a CUDA 12 compiler, to build everything with it as well
# Nothing runs those programs, and the host's compiler has just optimised the same code.
.PHONY: nvcc-builds
nvcc-builds: $(if $(HAVE_NVCC),gpu-programs)
	@$(if $(HAVE_NVCC),,echo "Skipped: building for the GPU, since there is no working $(NVCC)")
	@$(if $(NVCC12),$(MAKE) gpu-programs NVCC='$(NVCC12)' BUILD=$(BUILD)/cuda12 \
	    PRECOMPILED=$(PRECOMPILED) NVCCFLAGS='$(NVCCFLAGS) -Xcompiler -O0',\
	    echo "Skipped: building with CUDA 12, since NVCC12 is not set")

test-gpu: $(call selected,$(GPU_TESTS)) ## test the kernels on this machine's GPU
	$(run_tests) '$(if $(filter off,$(MANAGED)),~[managed],*)' $^

$(BUILD)/tests/%: private LIBS += -lCatch2Main -lCatch2
