# What makes an object out of date, besides its source.

# The folders of BUILD whose files are made by rules. The others hold results.
built_folders := bin cpu data/builtin data/study exercises gpu include lib objects precompiled settings sim tests
# $(call built_files,TESTS FOR FIND)
built_files = $(shell find -L $(built_folders:%=$(BUILD)/%) \
    \( -name '*.partial-*' -o -path '*/sim/files' -o -name cccl \) -prune -o -type f $1 -print 2>/dev/null)

# A workspace, or WORKBOOK_HOME with a read-only install, starts from what the install has built.
install_build := $(dir $(realpath Makefile))build
is_guest := $(or $(read_only),$(filter-out $(CURDIR)/build,$(install_build)))
$(if $(and $(is_building),$(is_guest)),\
    $(shell support/make/share.sh $(call as_text,$(install_build)) $(BUILD) $(filter-out tests,$(built_folders))))

# Its headers, as the compiler listed them.
-include $(call built_files,-name '*.d')

# Being empty, as after a loss of power. That goes for programs and the rest too.
$(patsubst %.d,%.o,$(call built_files,-empty ! -name '*.flags')): FORCE

# The compiler and its flags. Each kind of step depends on a file that holds them, which is
# rewritten only when they differ.
cxx_version = $(shell $(CXX) -dumpfullversion; $(CXX) -dumpmachine)
settings_host = $(CXX) $(cxx_version) $(host_flags)
settings_sim = $(sim_flags)
settings_gpu = $(NVCC) $(nvcc_version) $(cxx_version) $(gpu_flags)
settings_link = $(link_flags)

settings_files := $(addprefix $(BUILD)/settings/,host sim gpu link)
.PRECIOUS: $(settings_files)
$(settings_files): $(BUILD)/settings/%: FORCE
	@mkdir -p $(@D)
	@new=$(call as_text,$(settings_$*)); [ "$$new" = "$$(cat $@ 2>/dev/null)" ] || \
	    { printf '%s\n' "$$new" $(call write_to,$@); }

# Its own EXTRA_FLAGS and parts, which are noted beside it. $(own_flags) is FORCE if they have changed.
note_own_flags = printf '%s' $(call as_text,$(object_flags)) $(call write_to,$(@:.o=.flags))
own_flags = $(if $(subst [$(file <$(@:.o=.flags))],,[$(object_flags)]),FORCE)

# make hands a target's variables down to its prerequisites, and every simulated object has this one.
$(SIMCC): EXTRA_FLAGS :=
