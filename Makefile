# SPDX-License-Identifier: GPL-2.0

# Each step is a script that knows when it has nothing to do, and Kbuild runs its own jobs.
.NOTPARALLEL:
.PHONY: all stock demo test test-guests lint bench bench-growth refresh check-series clean help source tree
.PHONY: test-sanitize fuzz check-differential
.PHONY: install deb check-install export check-export check-configs check-clients compare-tests rebase

all: tree ## build build/perf and build/libperf-jvmti.so
	@scripts/build.sh "$(CURDIR)/build/linux" "$(CURDIR)/build" $(PERF_FLAGS)

stock: source ## build the same source without the series, as build/stock/perf
	@scripts/build.sh "$(CURDIR)/build/base" "$(CURDIR)/build/stock" $(PERF_FLAGS)

install: all ## install perf under PREFIX, /usr/local unless you name another
	@scripts/packages.sh install
	@scripts/install.sh "$(or $(PREFIX),/usr/local)" "$(DESTDIR)" $(PERF_FLAGS)

deb: all ## make a Debian package that installs beside linux-perf
	@scripts/packages.sh install deb
	@scripts/deb.sh $(PERF_FLAGS)

demo: all ## record a small program and print its call stacks
	@scripts/packages.sh demo
	@scripts/demo.sh

test: all stock ## run the tests; TESTS="WORD..." picks some by name
	@scripts/packages.sh test
	@scripts/test.sh $(TESTS)

test-guests: all ## record in QEMU on other architectures; ARCHES="..." picks some
	@scripts/packages.sh guests $(if $(VMLINUX),guests-vmlinux)
	@scripts/guests/run.sh $(ARCHES)

test-sanitize: all stock ## run the tests under ASan, UBSan and reference-count checking
	@scripts/packages.sh test sanitize
	@scripts/sanitize.sh build
	@scripts/sanitize.sh test $(TESTS)

fuzz: tree ## fuzz each parser for DURATION=600 seconds; TARGETS="..." picks some
	@scripts/packages.sh test sanitize
	@scripts/sanitize.sh build
	@scripts/fuzz.sh $(TARGETS)

lint: all ## run checkpatch, clang-format, clang-tidy and shellcheck on our code
	@scripts/packages.sh lint
	@scripts/lint.sh

bench: all stock ## record workloads, and time our perf beside stock
	@scripts/packages.sh bench
	@scripts/bench/run.sh $(WORKLOADS)

bench-growth: all stock ## time our perf on ten times the samples, processes, libraries and symbols
	@scripts/packages.sh bench
	@scripts/bench/growth.sh $(WORKLOADS)

refresh: ## write build/linux back to the patches; PATCH=N folds uncommitted edits into patch N
	@scripts/series.sh refresh $(PATCH)

check-series: tree ## fail if build/linux and the patches differ
	@scripts/series.sh check

rebase: ## move the series to the base that KERNEL names, or go on after a conflict
	@scripts/series.sh rebase "$(KERNEL)"

export: check-series ## write build/export: a cover letter, and patches for git am
	@scripts/export.sh

check-export: export ## apply and check the export; BUILD_FROM=1 also builds each patch
	@scripts/check-export.sh $(BUILD_FROM)

check-configs: tree ## build without libunwind, libdw or libelf, with libbfd, and with clang
	@scripts/packages.sh configs
	@scripts/check-configs.sh $(CONFIGS)

check-install: all ## test make install and make deb
	@scripts/packages.sh install deb check-install
	@scripts/tests/install.sh

check-clients: all ## give our output to flame-graph tools and to hotspot
	@scripts/packages.sh clients
	@[ -d build/clients/node_modules/stackvis ] || \
		npm install --silent --ignore-scripts --prefix build/clients stackvis@0.5.0
	@scripts/tests/clients.sh

check-differential: all ## compare lines with llvm-symbolizer's, and stacks with libunwind's
	@scripts/packages.sh test
	@scripts/tests/differential.sh $(FILES)

compare-tests: all stock ## run perf's own tests on stock and on ours, and print what differs
	@scripts/compare-tests.sh $(TESTS)

clean: ## remove what was built; keep the source and build/linux
	rm -rf $(filter-out build/base build/linux,$(wildcard build/*))

help: ## show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-20s%s\n", $$1, $$2 }' Makefile
	@echo
	@echo '  KERNEL=PATH         use this Linux source tree or tarball; it is never modified'
	@echo '  KERNEL=VERSION      download this point release from Debian'
	@echo '  PERF_FLAGS="..."    more variables for the build of perf, such as DEBUG=1'

source:
	@scripts/packages.sh build
	@scripts/source.sh "$(KERNEL)"

tree: source
	@scripts/series.sh apply
