# Finds the libraries, installs the missing ones, and sets DEPS_CXXFLAGS and DEPS_LDFLAGS.

ifneq ($(filter-out start help doctor clean format handout workspace,$(MAKECMDGOALS)),)
# make builds an included file that is out of date and then starts again, so this runs first.
include $(BUILD)/deps.mk
endif

# Look again after a change of compiler, of loaded modules, or of the tree's place.
deps_key := $(CXX) $(abspath $(DEPS)) $(wildcard $(DEPS)/include) $(CPATH) $(LIBRARY_PATH)
deps_stale := $(if $(MAKE_RESTARTS),,$(if $(wildcard $(BUILD)/deps.key),$(if \
    $(subst [$(file <$(BUILD)/deps.key)],,[$(deps_key)]),FORCE),FORCE))

$(BUILD)/deps.mk: support/make/deps.sh support/make/libraries.sh $(deps_stale) | $(BUILD)
	@support/make/deps.sh "$(CXX)" "$(DEPS)" > $@.$$$$ && mv $@.$$$$ $@
	@printf '%s\n' '$(deps_key)' > $(BUILD)/deps.key

# `make clean` removes only a folder that carries this mark.
$(BUILD):
	@mkdir -p $@ && touch $@/.made

.PHONY: deps FORCE
deps: ## find or install the libraries; after this nothing needs a network
	@echo "Every library is in place."
