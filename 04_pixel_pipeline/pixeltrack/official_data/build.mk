# `make data`. The address and the checksums are those that pixeltrack-standalone publishes.

official_data := 04_pixel_pipeline/pixeltrack/official_data

#: ARCHIVE=file | for data: an archive that is already on disk, so that nothing is downloaded
#: DATA_URL=address, DATA_CHECKSUMS=file | for data: a mirror; md5sum's list for another data set
DATA_URL ?= https://mkortela.web.cern.ch/mkortela/patatrack/standalone/data_v2.tar.gz
DATA_CHECKSUMS ?= 04_pixel_pipeline/pixeltrack/official_data/checksums.md5
unexport ARCHIVE DATA_URL DATA_CHECKSUMS

# The folder is outside BUILD, so that `make clean` does not cost a download.
.PHONY: data
data: ## fetch CMS's 1000 events (about 250 MB) into DATA, by default data/official
	@$(official_data)/fetch.sh $(if $(value DATA),$(data_word),data/official) \
	    $(call path_word,$(value DATA_CHECKSUMS)) $(call path_word,$(value DATA_URL)) \
	    $(call path_word,$(call typed,ARCHIVE))

$(call test,host,04_official_data): $(call host_objects,$(official_data)/tests/fetch_test.cpp) $$(SYSTEM_OBJECTS)
