override STAGE := 02
include ../support/make/stage.mk
