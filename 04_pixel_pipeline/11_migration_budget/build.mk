migration_budget.sim_objects = $(call event_chain_objects,sim)
migration_budget.gpu_objects = $(call event_chain_objects,gpu)
migration_budget.libs = $(CHECKING_LIBS)
