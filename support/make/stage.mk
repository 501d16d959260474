# A stage's Makefile sets STAGE and includes this, which hands every target to the root.

MAKEFLAGS += --no-print-directory
goals := $(or $(MAKECMDGOALS),start)

# DATA= is relative to where the user stands, and the root stands one folder up.
quote = '$(subst ','\'',$1)'
data_from_root = $(if $(filter /% ~%,$(firstword $(value DATA))),,$(notdir $(CURDIR))/)$(value DATA)

.PHONY: $(goals) at-root
$(goals): at-root
	@:

at-root:
	@$(MAKE) -C .. $(goals) STAGE=$(STAGE) $(if $(value DATA),DATA=$(call quote,$(data_from_root)))
