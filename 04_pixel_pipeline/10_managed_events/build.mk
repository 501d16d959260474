# migration_budget shares the chain.
event_chain_objects = $(call checked_application,,$1) \
    $(call $1_objects,04_pixel_pipeline/10_managed_events/checker/event_chain.cu)

managed_events.sim_objects = $(call event_chain_objects,sim)
managed_events.gpu_objects = $(call event_chain_objects,gpu)
managed_events.libs = $(CHECKING_LIBS)
