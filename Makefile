# The one Makefile that builds anything. Each component lists its sources in its own build.mk.

.DEFAULT_GOAL := start

include support/make/settings.mk
include support/make/deps.mk
include support/make/compile.mk

# Components name each other's objects only after `$$`, which waits until all have been read.
.SECONDEXPANSION:
include $(sort $(wildcard support/*/build.mk 0*/build.mk 0*/*/build.mk))

include support/make/test.mk
include support/make/lint.mk

.PHONY: start help doctor clean

start:
	@echo "A workbook on CUDA unified memory. It needs no GPU."
	@echo
	@echo "  make profile   compare explicit, managed, prefetch and advise at all four stages"
	@echo "  make test      check that everything works on this machine"
	@echo "  make doctor    see what this machine has, and what to do about the rest"
	@echo "  make help      list every target and variable"

help: ## list the targets and variables
	@support/make/help.sh $(filter-out $(BUILD)/%,$(MAKEFILE_LIST))

doctor: ## say what this machine has, with remedies
	@support/make/doctor.sh "$(CXX)" "$(NVCC)" "$(DEPS)"

clean: ## remove what was built; .deps/ stays
	@support/make/clean.sh "$(BUILD)"
