# Links the programs that the build.mk files have named. See compile.mk.

$(programs.host): $(LINK_HOST)
	$(link_host)

$(programs.sim): $(LINK_SIM)
	$(link_sim)

$(programs.gpu): $(LINK_GPU)
	$(link_gpu)

.PHONY: gpu-programs
gpu-programs: $(programs.gpu) $(GPU_TESTS) ## compile and link every GPU program; needs nvcc but no GPU
