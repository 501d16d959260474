# compile_commands.json, from which an editor's clangd learns how to read each exercise.

editor := support/course/editor
# For a file that is not listed, clangd borrows a neighbour's flags, but drops a plain -std.
editor_flags = -std=c++20 -Xclang -std=c++20 $(addprefix -isystem ,$(CCCL_FOLDER)) $(INCLUDES) $(DEPS_CXXFLAGS)
editor_entry = $(call as_text,$($1.folder)/$1.cu -I$($1.folder) \
    $(call stage_includes,$($1.folder)) $($1.flags))

# A stage's folder is newer when it has gained an exercise, and deps_file when the tree has moved.
compile_commands.json: $(deps_file) $(editor)/compile-commands.sh $(editor)/build.mk \
    $(wildcard 0*/ 0*/build.mk 0*/*/build.mk)
	@$(editor)/compile-commands.sh $(call as_text,$(CXX)) $(call as_text,$(editor_flags)) \
	    $(foreach name,$(exercises),$(call editor_entry,$(name))) $(call write_to,$@)

check watch run: | $(if $(read_only),,compile_commands.json)

$(call full_test,host,editor): $(call unoptimised,$(call host_objects,$(editor)/tests/editor_test.cpp)) $$(SYSTEM_OBJECTS)
