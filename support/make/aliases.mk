# Other names of targets, which scripts may use. The docs and `make help` give the one on the right.

.PHONY: acts-benchmark benchmark-service benchmark-sim check-benchmark grade-benchmark
acts-benchmark: bench-acts
benchmark-service: bench-service
benchmark-sim: bench-sim
check-benchmark: bench-check
grade-benchmark: bench-grade
