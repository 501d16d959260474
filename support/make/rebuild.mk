# What makes an object out of date, besides its source.

# Its headers, as the compiler listed them.
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)

# The compiler and its flags. Each kind of step depends on a file that holds them, which is
# rewritten only when they differ.
settings_host = $(CXX) $(shell $(CXX) -dumpfullversion) $(host_flags)
settings_sim = $(sim_flags)
settings_gpu = $(NVCC) $(nvcc_version) $(gpu_flags)
settings_link = $(link_flags)

$(addprefix $(BUILD)/settings/,host sim gpu link): $(BUILD)/settings/%: FORCE
	@mkdir -p $(@D)
	@new=$(call as_text,$(settings_$*)); [ "$$new" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$new" > $@

# Its own EXTRA_FLAGS, which are noted beside it. $(own_flags) is FORCE if they have changed.
note_own_flags = printf '%s' $(call as_text,$(strip $(EXTRA_FLAGS))) > $(@:.o=.flags)
own_flags = $(if $(subst [$(file <$(@:.o=.flags))],,[$(strip $(EXTRA_FLAGS))]),FORCE)

# make hands a target's variables down to its prerequisites, and every simulated object has this one.
$(SIMCC): EXTRA_FLAGS :=
