override STAGE := 03
include ../support/make/stage.mk
