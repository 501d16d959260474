override STAGE := 04
include ../support/make/stage.mk
