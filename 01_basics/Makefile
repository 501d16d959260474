override STAGE := 01
include ../support/make/stage.mk
