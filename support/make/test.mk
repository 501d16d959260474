# Each build.mk adds its Catch2 programs to TESTS. Those that only `make test-full` builds go in
# FULL_TESTS, and a slow case in any program carries the tag [full].

.PHONY: test test-full

# With STAGE=, only the programs whose name starts with that stage's number.
selected = $(if $(STAGE),$(filter $(BUILD)/tests/$(STAGE)_%,$1),$1)
run_tests = @WORKBOOK_ROOT='$(CURDIR)' WORKBOOK_BUILD='$(abspath $(BUILD))' NVCC='$(NVCC)' \
    support/make/run-tests.sh

test: $(call selected,$(TESTS)) ## run the tests; needs no GPU
	$(run_tests) '~[full]' $^

test-full: $(call selected,$(TESTS) $(FULL_TESTS)) ## add the slow tests and the nvcc builds
	$(run_tests) '*' $^

$(BUILD)/tests/%: private LIBS += -lCatch2Main -lCatch2
