# How sources become objects, and objects programs. One source can be built three ways:
#
#   $(call host_objects,SOURCES)   plain C++, for code that makes no CUDA call
#   $(call sim_objects,SOURCES)    by simcc, which watches every memory access
#   $(call gpu_objects,SOURCES)    by nvcc
#
# `private EXTRA_FLAGS`, set for an object, adds to its compiler's flags.
#
# A program is a rule with no recipe, for host, sim or gpu. LIBS, set for it, names libraries.
#
#   $(call program,host,bin/tool): OBJECTS    links $(BUILD)/bin/tool
#   $(call test,sim,NAME): OBJECTS            links $(BUILD)/tests/NAME, and `make test` runs it
#   $(call full_test,sim,NAME): OBJECTS       the same, for `make test-full` only
#   $(call gpu_test,NAME): OBJECTS            the same, for `make test-gpu`
#
# Each is short for a rule with the recipe $(link_sim) and the prerequisite $(LINK_SIM), or their kin.

program = $(eval programs.$1 += $(BUILD)/$2)$(BUILD)/$2
test = $(eval TESTS += $(BUILD)/tests/$2)$(call program,$1,tests/$2)
full_test = $(eval FULL_TESTS += $(BUILD)/tests/$2)$(call program,$1,tests/$2)
gpu_test = $(eval GPU_TESTS += $(BUILD)/tests/$1)$(call program,gpu,tests/$1)

SIMCC := $(BUILD)/bin/simcc
SIM_RUNTIME := $(BUILD)/lib/libcudasim.a

host_objects = $(patsubst %,$(BUILD)/objects/host/%.o,$1)
sim_objects = $(patsubst %,$(BUILD)/objects/sim/%.o,$1)
gpu_objects = $(patsubst %,$(BUILD)/objects/gpu/%.o,$1)

# $(call joined,FOLDER/*.cpp,FILES) is one source, FOLDER/joined.cpp, that stands for all those but
# the files named. A small source's time goes mostly on headers and templates that its neighbours
# need too, so this halves it. Their private names must then differ. It takes *.cu too.
joined = $(eval $(joined_name).parts := $(filter-out $(addprefix %/,$2),$(sort $(wildcard $1))))$(joined_name)
joined_name = $(dir $(firstword $1))joined$(suffix $(firstword $1))
# $(call joined_object,FOLDER,NAMES) is that source's unoptimised host object. The names have no .cpp.
joined_object = $(call unoptimised,$(call host_objects,$(call joined,$1/*.cpp,$(2:=.cpp))))
unoptimised = $(eval $1: private EXTRA_FLAGS += -O0)$1

# For fuzzing: host objects that stop at a memory error or undefined behaviour. Add SANITIZERS to LIBS.
sanitized_objects = $(patsubst %,$(BUILD)/objects/sanitized/%.o,$1)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

# --- Flags ---

comma := ,
space := $() $()
werror := $(filter on,$(WERROR))
# Without the redirection, make 4.2 looks for a program called `command`.
CCACHE ?= $(shell command -v ccache 2>/dev/null)
CCACHE := $(CCACHE)

# Each room of support/ is a root, so an include names a component: "memory/buffer.hpp".
INCLUDES := -Isupport $(addprefix -Isupport/,cluster common course libraries profiler)
# $(call stage_includes,PATH) is what a stage adds for its own sources and solutions, as NN.includes.
stage_includes = $($(firstword $(subst _, ,$(1:solutions/%=%))).includes)
common_flags = -std=c++20 -O2 $(INCLUDES) $(DEPS_CXXFLAGS)
# Fused multiply-add rounds differently, so it is off on every back end and their results agree.
cxx_flags = -g1 -ffp-contract=off -Wall -Wextra $(if $(werror),-Werror)
for_host_compiler = -Xcompiler $(subst $(space),$(comma),$(strip $(cxx_flags) $(CXXFLAGS)))

# With no GPU to ask, as on a login node, cover what clusters have. CUDA 13 dropped the V100's 70.
nvcc_version = $(eval nvcc_version := $$(shell $(NVCC) --version 2>/dev/null | grep -o 'V[0-9.]*$$$$'))$(nvcc_version)
CUDA_ARCH ?= $(if $(gpu_usable),$(gpu_detail),$(if $(filter V12.%,$(nvcc_version)),70,75) 80 90)
architectures = $(patsubst sm_%,%,$(subst $(comma), ,$(CUDA_ARCH)))
# The last one also goes in as PTX, which the driver can compile for a newer GPU.
arch_flags = -Wno-deprecated-gpu-targets \
    $(foreach a,$(architectures),-gencode arch=compute_$a,code=sm_$a) \
    -gencode arch=compute_$(lastword $(architectures)),code=compute_$(lastword $(architectures))

host_flags = $(common_flags) $(cxx_flags) $(CXXFLAGS)
sim_flags = $(common_flags) $(for_host_compiler)
gpu_flags = $(common_flags) -ccbin $(CXX) $(arch_flags) -lineinfo --fmad=false \
    --expt-relaxed-constexpr --extended-lambda $(if $(werror),-Werror all-warnings) \
    $(for_host_compiler) $(NVCCFLAGS)
link_flags = $(DEPS_LDFLAGS) $(LDFLAGS)

include support/make/rebuild.mk

$(BUILD)/settings/gpu: | check-nvcc
.PHONY: check-nvcc
check-nvcc:
	@$(if $(nvcc_problem),echo "CANNOT RUN  $(nvcc_problem)" >&2; false)
	@support/make/check-nvcc.sh "$(NVCC)" $(architectures)

# --- Rules ---

# A recipe writes to $(partial), a name that no other make uses, and $(publish) renames that to the
# target. So a make that is killed leaves no half of a file, and two at once need no lock.
make_id := $(shell mktemp -u XXXXXXXX)
partial = $@.partial-$(make_id)
publish = mv -f $(partial) $@
# $(call write_to,FILE) does both for a command's output.
write_to = > $(partial).out && mv -f $(partial).out $1

# An interrupted make would delete its targets, which another may have just published.
.PRECIOUS: $(foreach kind,host sanitized sim gpu,$(call $(kind)_objects,%)) $(SIMCC) $(SIM_RUNTIME)

# $(call step,LABEL,WHAT) starts a recipe line: it makes the folder and says what is happening.
step = @mkdir -p $(@D) && trap 'rm -rf $(partial)*' EXIT && \
    $(if $(V),set -x,printf '  %-6s %s\n' '$1' '$2') &&
# A joined source is an empty file, with its parts included before it.
source_file = $(if $($*.parts),support/make/$(*F),$*)
object_flags = $(strip $(EXTRA_FLAGS) $(addprefix -include ,$($*.parts)))
# The end of every compiler's command. It leaves a list of the headers and a note of the flags.
compile = $(call stage_includes,$*) $(object_flags) -MMD -MP -MF $(partial).d -MT $@ -c $< -o $(partial) && \
    mv -f $(partial).d $(@:.o=.d) && $(publish) && $(note_own_flags)
# The whole recipe of a copy.
copy_file = @mkdir -p $(@D) && cat $< $(call write_to,$@)

include support/make/precompile.mk

# Collecting garbage as often as g++ likes to would take a tenth of a large source's time.
$(BUILD)/objects/host/%.o: $$(source_file) $(BUILD)/settings/host $$(own_flags) | $(precompiled_headers)
	$(call step,c++,$*) $(CCACHE) $(CXX) $(host_flags) --param=ggc-min-heapsize=400000 \
	    $(precompiled_flags) $(compile)

$(BUILD)/objects/sanitized/%.o: $$(source_file) $(BUILD)/settings/host $$(own_flags)
	$(call step,asan,$*) $(CCACHE) $(CXX) $(host_flags) -O1 $(SANITIZERS) $(compile)

# The simulator finds source lines through the folder that an object records, so a cached object
# must not come from another checkout.
$(BUILD)/objects/sim/%.o: $$(source_file) $(BUILD)/settings/sim $$(own_flags) $(SIMCC)
	$(call step,simcc,$*) env -u CCACHE_NOHASHDIR SIMCC_CACHE='$(CCACHE)' \
	    $(SIMCC) $(sim_flags) $(compile)

$(BUILD)/objects/gpu/%.o: $$(source_file) $(BUILD)/settings/gpu $$(own_flags)
	$(call step,nvcc,$*) $(CCACHE) $(NVCC) $(gpu_flags) $(compile)

LINK_HOST := $(BUILD)/settings/link
LINK_SIM := $(LINK_HOST) $(SIMCC) $(SIM_RUNTIME)
LINK_GPU := $(LINK_HOST) $(call gpu_objects,support/libraries/guard/managed_guard.cpp) support/libraries/guard/link.sh

link_inputs = $(filter %.o,$^) $(filter-out $(SIM_RUNTIME),$(filter %.a,$^))
link_host = $(call step,link,$@) $(CXX) $(link_inputs) $(link_flags) $(LIBS) -lfmt -pthread \
    -o $(partial) && $(publish)

# The linker keeps the first copy of a template that it sees, so the watched objects go first.
watched_inputs = $(filter $(BUILD)/objects/sim/%,$(link_inputs))
link_sim = $(call step,link,$@) $(SIMCC) $(watched_inputs) \
    $(filter-out $(watched_inputs),$(link_inputs)) $(link_flags) $(LIBS) -lfmt \
    -o $(partial) && $(publish)

link_gpu = $(call step,link,$@) support/libraries/guard/link.sh $(NVCC) -ccbin $(CXX) $(arch_flags) \
    $(link_inputs) $(link_flags) $(LIBS) -lfmt -o $(partial) && $(publish)
