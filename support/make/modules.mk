# Starts make again with the site's MODULES loaded, since they decide which compilers it finds.

MAKEFLAGS += --no-print-directory
goals := $(or $(MAKECMDGOALS),start)

.PHONY: $(goals) with-modules
$(goals): with-modules
	@:

with-modules:
	@support/make/with-modules.sh '$(MODULES)' $(MAKE) $(goals)
