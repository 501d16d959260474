# Reading the standard library is half of the time that a host source takes, so it is done once for
# optimised code and once for the rest.

PRECOMPILED ?= $(BUILD)/precompiled
precompiled_headers := $(PRECOMPILED)/O0.hpp.gch $(PRECOMPILED)/O2.hpp.gch

# g++ never writes the same bytes twice, so ccache is given the header's checksum in their place.
export CCACHE_PCH_EXTSUM := 1
export CCACHE_SLOPPINESS := pch_defines,time_macros

$(precompiled_headers): $(PRECOMPILED)/%.hpp.gch: support/make/common.hpp $(dir $(PRECOMPILED))settings/host
	@$(if $(filter O0,$*),echo "Building the tools. This takes a minute or two$(comma) and is done once.")
	$(call step,c++,$< -$*) cat $< $(call write_to,$(@:.gch=)) && \
	    $(CXX) $(host_flags) -$* -E -P $< | cksum $(call write_to,$@.sum) && \
	    $(CXX) $(host_flags) -$* -x c++-header $(@:.gch=) -o $(partial) && $(publish)
.PRECIOUS: $(precompiled_headers)

# Tests wait for compilers more than for their own code.
$(BUILD)/objects/host/%_test.cpp.o: private level := -O0
$(call sim_objects,%_test.cpp) $(call gpu_objects,%_test.cpp): private EXTRA_FLAGS += -Xcompiler -O0

# Only a source's first header can be a precompiled one, and some bring their own.
precompiled_flags = $(level) $(if $(filter %.h %.hpp,$(EXTRA_FLAGS)),,-fpch-preprocess \
    -include $(PRECOMPILED)/$(if $(filter -O0,$(level) $(EXTRA_FLAGS)),O0,O2).hpp)
