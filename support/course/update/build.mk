# `make update`, and the list of released starters that it shares with the loop and with grading.

.PHONY: update note-release

#: HANDOUT=file | for update: the new handout. For grade: the one that the class was given
handout_word = $(call path_word,$(call typed,HANDOUT))

update: ## get the course's new release, from git or from HANDOUT=, and keep your work
	@support/course/update/update.sh $(handout_word)

note-release: ## before a release: list its starters, so that later releases recognise them
	@support/course/update/note-release.sh $(exercise_folders)

$(call test,host,update): $(call unoptimised,$(call host_objects,support/course/update/tests/update_test.cpp)) $$(SYSTEM_OBJECTS)
