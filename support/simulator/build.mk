# simcc, and the runtime that it links into every simulated program.

simulator_include := support/simulator/include
TIDY_FLAGS += -DSIMCC_HOST_COMPILER='"c++"'

# As the course gives it to nvcc.
sim_flags += --expt-relaxed-constexpr --extended-lambda --fmad=false

# --- simcc, which finds its headers in ../include/simcc and ../include/cccl ---

simcc_main := $(call host_objects,support/simulator/simcc/main.cpp)
SIMCC_OBJECTS := $(call host_objects,$(call joined,support/simulator/simcc/*.cpp,main.cpp))
simcc_headers := $(patsubst $(simulator_include)/%,$(BUILD)/include/simcc/%,\
    $(shell find -L $(simulator_include) -type f))

$(simcc_main): EXTRA_FLAGS := -O0 -DSIMCC_HOST_COMPILER='"$(CXX)"'

$(simcc_headers): $(BUILD)/include/simcc/%: $(simulator_include)/%
	$(copy_file)

# CCCL's cub/ is left out, since the simulator has its own.
cccl_links := $(if $(CCCL_FOLDER),$(addprefix $(BUILD)/include/cccl/,cuda nv thrust))
$(cccl_links): $(if $(filter $(CCCL_FOLDER)/thrust,$(realpath $(BUILD)/include/cccl/thrust)),,FORCE)
	@mkdir -p $(@D) && ln -s $(CCCL_FOLDER)/$(@F) $(partial) && mv -fT $(partial) $@
TIDY_FLAGS += $(addprefix -isystem ,$(CCCL_FOLDER))

# The headers are prerequisites so that a change to one rebuilds whatever simcc has compiled.
$(call program,host,bin/simcc): $(SIMCC_OBJECTS) $(simcc_main) $$(SYSTEM_OBJECTS) $(simcc_headers) | $(cccl_links)

# --- The runtime ---

runtime_sources = $(patsubst %,support/simulator/%.cpp,$1)
# These have flags of their own, or are linked into other programs.
runtime_apart := $(call runtime_sources,watch/hooks watch/managed_heap timing/resource)
# These run seldom, as those of api/ do, and optimising them only slows the build.
seldom_run := $(call runtime_sources,executor/race_reports machine/diagnosis machine/names machine/settings)
runtime_folder = $(call joined,support/simulator/$1/*.cpp,$(patsubst support/%,%,$(runtime_apart) $(seldom_run)))

# The linker keeps the first copy of a template that it sees, so the optimised objects go first.
runtime_objects := $(call host_objects,$(runtime_apart) \
        $(foreach folder,executor machine watch paging timing,$(call runtime_folder,$(folder)))) \
    $(call unoptimised,$(call host_objects,$(call joined,support/simulator/api/*.cpp $(seldom_run)) \
        support/simulator/cards/card.cpp))

card_tables := $(BUILD)/objects/host/support/simulator/cards/tables.o
$(card_tables): $(wildcard support/simulator/cards/*.txt) $(BUILD)/settings/host
	$(call step,embed,$(<D)) printf 'extern "C" const char card_tables[] = R"(%s\n)";' \
	    "$$(cat $(filter %.txt,$^))" | $(CXX) -x c++ -c - -o $(partial) && $(publish)

# Every memory access reads a thread-local variable, so that must take one instruction. Debug
# information would only be stripped.
$(runtime_objects): EXTRA_FLAGS += -I$(simulator_include) -ftls-model=local-exec -g0

# So that a hook's usual path fits in one cache line.
$(call host_objects,support/simulator/watch/hooks.cpp): EXTRA_FLAGS += -falign-functions=64

# An allocation is named by way of the function that the program called, which must keep its frame.
$(call host_objects,support/simulator/watch/managed_heap.cpp): EXTRA_FLAGS += -fno-optimize-sibling-calls

$(SIM_RUNTIME): $(runtime_objects) $(card_tables) $$(TRACE_OBJECTS) $$(SYSTEM_OBJECTS) $(LINK_HOST) \
    support/simulator/package.sh
	$(call step,pack,$@) support/simulator/package.sh $@ '$(DEPS_LDFLAGS)' $(filter %.o,$^)

.PHONY: simcc
simcc: $(SIMCC) $(SIM_RUNTIME) ## build simcc, which compiles any CUDA file for the simulator
	@echo "Built $(SIMCC). Try: $(SIMCC) mine.cu && ./a.out"

# --- make sim FILE=mine.cu ---

ifneq ($(filter sim,$(MAKECMDGOALS)),)
$(if $(FILE),,$(error make sim needs a file, as in: make sim FILE=mine.cu))
endif

.PHONY: sim
sim: $$(simrun_parts) ## run FILE= in the simulator, and show what moved
	@INCLUDES='$(INCLUDES) $(04.includes)' PROFILE_DIR=$(profile_folder) support/simulator/run-file.sh simrun '$(BUILD)' \
	    $(call path_word,$(value FILE)) '$(NVCCFLAGS)' $(ARGS)

include $(wildcard support/simulator/*/build.mk)
