# SPDX-License-Identifier: GPL-2.0

# Each step is a script that knows when it has nothing to do, and Kbuild runs its own jobs.
.NOTPARALLEL:
.PHONY: all stock demo test test-guests lint bench refresh check-series clean help source tree

all: tree ## build build/perf and build/libperf-jvmti.so
	@scripts/build.sh "$(CURDIR)/build/linux" "$(CURDIR)/build" $(PERF_FLAGS)

stock: source ## build the same source without the series, as build/stock/perf
	@scripts/build.sh "$(CURDIR)/build/base" "$(CURDIR)/build/stock" $(PERF_FLAGS)

demo: all ## record a small program and print its call stacks
	@scripts/packages.sh demo
	@scripts/demo.sh

test: all stock ## run the tests; TESTS="WORD..." picks some by name
	@scripts/packages.sh test
	@scripts/test.sh $(TESTS)

test-guests: all ## record in QEMU on other architectures; ARCHES="..." picks some
	@scripts/packages.sh guests $(if $(VMLINUX),guests-vmlinux)
	@scripts/guests/run.sh $(ARCHES)

lint: all ## run checkpatch, clang-format, clang-tidy and shellcheck on our code
	@scripts/packages.sh lint
	@scripts/lint.sh

bench: all stock ## record workloads, and time our perf beside stock
	@scripts/packages.sh bench
	@scripts/bench/run.sh $(WORKLOADS)

refresh: ## write build/linux back to the patches; PATCH=N folds uncommitted edits into patch N
	@scripts/series.sh refresh $(PATCH)

check-series: tree ## fail if build/linux and the patches differ
	@scripts/series.sh check

clean: ## remove what was built; keep the source and build/linux
	rm -rf $(filter-out build/base build/linux,$(wildcard build/*))

help: ## show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s%s\n", $$1, $$2 }' Makefile
	@echo
	@echo '  KERNEL=PATH        use this Linux source tree or tarball; it is never modified'
	@echo '  PERF_FLAGS="..."   more variables for the build of perf, such as DEBUG=1'

source:
	@scripts/packages.sh build
	@scripts/source.sh "$(KERNEL)"

tree: source
	@scripts/series.sh apply
