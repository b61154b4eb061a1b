// SPDX-License-Identifier: GPL-2.0
/* perf explain: say why samples lack a name, a source line or callers. */
#include <errno.h>
#include <inttypes.h>
#include <linux/err.h>
#include <stdlib.h>
#include <subcmd/parse-options.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builtin.h"
#include "util/addr_location.h"
#include "util/build-id.h"
#include "util/callchain.h"
#include "util/data.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/header.h"
#include "util/map.h"
#include "util/resolve/explain/address.h"
#include "util/resolve/explain/report-json.h"
#include "util/resolve/explain/screen.h"
#include "util/resolve/explain/tally.h"
#include "util/resolve/progress.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/tool.h"
#include "util/util.h"

/**
 * struct explain - One run.
 * @found: Where @address was first seen to be mapped. A sample that has it overrides that.
 */
struct explain {
	struct perf_tool tool;
	struct tally tally;
	int max_stack;
	int pid;
	bool all;
	bool json;
	double fail_under;
	bool has_address;
	u64 address;
	struct addr_location found;
	bool found_in_sample;
};

static bool has_address(const struct callchain_cursor *cursor, u64 address)
{
	const struct callchain_cursor_node *node = cursor->first;

	for (u64 i = 0; i < cursor->nr; i++, node = node->next) {
		if (node->ip == address)
			return true;
	}
	return false;
}

/* An address can mean another thing in each process, and at each time. */
static void look_for_address(struct explain *explain, struct thread *thread, bool in_sample)
{
	struct addr_location al;

	if (explain->found.map && !in_sample)
		return;
	addr_location__init(&al);
	thread__find_cpumode_addr_location(thread, explain->address, /*symbols=*/false, &al);
	if (al.map) {
		addr_location__copy(&explain->found, &al);
		explain->found_in_sample = in_sample;
	}
	addr_location__exit(&al);
}

static int process_sample(const struct perf_tool *tool, union perf_event *event __maybe_unused,
			  struct perf_sample *sample, struct machine *machine)
{
	struct explain *explain = container_of(tool, struct explain, tool);
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	struct evsel *evsel = sample->evsel;
	struct addr_location al;
	int err;

	if (explain->found_in_sample || (explain->pid && explain->pid != (int)sample->pid))
		return 0;
	if (!cursor)
		return -ENOMEM;

	/* A pipe tells of its events only as it goes. */
	callchain_param_setup(evsel->core.attr.sample_type,
			      perf_session__e_machine(evsel__session(evsel), /*e_flags=*/NULL));
	callchain_cursor_reset(cursor);
	addr_location__init(&al);
	err = machine__resolve(machine, &al, sample) ?:
		      sample__resolve_callchain(sample, cursor, NULL, &al, explain->max_stack);

	if (!err && explain->has_address)
		look_for_address(explain, al.thread,
				 sample->ip == explain->address ||
					 has_address(cursor, explain->address));
	else if (!err)
		err = tally__add(&explain->tally, &al, sample) ?:
			      tally__add_details(&explain->tally, &al, cursor);
	addr_location__exit(&al);
	return err;
}

static void explain__init_tool(struct perf_tool *tool)
{
	perf_tool__init(tool, /*ordered_events=*/true);
	tool->sample = process_sample;
	tool->mmap = perf_event__process_mmap;
	tool->mmap2 = perf_event__process_mmap2;
	tool->comm = perf_event__process_comm;
	tool->namespaces = perf_event__process_namespaces;
	tool->exit = perf_event__process_exit;
	tool->fork = perf_event__process_fork;
	tool->attr = perf_event__process_attr;
#ifdef HAVE_LIBTRACEEVENT
	tool->tracing_data = perf_event__process_tracing_data;
#endif
	tool->build_id = perf_event__process_build_id;
	tool->id_index = perf_event__process_id_index;
	tool->event_update = perf_event__process_event_update;
	tool->feature = perf_event__process_feature;
	tool->ordering_requires_timestamps = true;
}

static int show_address(struct explain *explain, const char *path)
{
	if (!explain->found.map) {
		pr_err("%s: no sampled process has %#" PRIx64 " mapped.\n", path, explain->address);
		return -ENOENT;
	}
	address__explain(explain->found.thread, explain->found.map, explain->address, explain->json,
			 stdout);
	return 0;
}

static int show_tally(struct explain *explain, const char *path)
{
	struct tally *tally = &explain->tally;
	double complete = percent_of(tally->complete, tally->samples);

	tally__sort(tally);
	if (explain->json)
		tally__fprintf_json(tally, stdout);
	else if (tally->samples)
		tally__fprintf(tally, explain->all, stdout);
	else
		printf("%s has no samples.\n", path);

	if (complete >= explain->fail_under)
		return 0;
	fflush(stdout);
	pr_err("%s: %.2f%% of samples are complete, which is under %g%%.\n", path, complete,
	       explain->fail_under);
	return 1;
}

static int parse_address(const struct option *opt, const char *arg, int unset __maybe_unused)
{
	struct explain *explain = opt->value;
	char *end;

	errno = 0;
	explain->address = strtoull(arg ?: "", &end, 16);
	explain->has_address = true;
	if (arg && end != arg && !*end && !errno)
		return 0;
	pr_err("--address takes a hexadecimal address, as perf script prints it.\n");
	return -EINVAL;
}

static int parse_percent(const struct option *opt, const char *arg, int unset __maybe_unused)
{
	double *percent = opt->value;
	char *end;

	*percent = strtod(arg ?: "", &end);
	if (arg && end != arg && !end[*end == '%'] && *percent >= 0 && *percent <= 100)
		return 0;
	pr_err("--fail-under takes a percentage from 0 to 100.\n");
	return -EINVAL;
}

static int run(struct explain *explain, struct perf_data *data)
{
	struct perf_session *session = perf_session__new(data, &explain->tool);
	int err;

	if (IS_ERR(session))
		return PTR_ERR(session);
	if (zstd_init(&session->zstd_data, 0) < 0)
		pr_warning("Decompression initialization failed. Samples may be missing.\n");
	tally__init(&explain->tally, explain->max_stack);
	addr_location__init(&explain->found);

	err = symbol__init(perf_session__env(session)) ?: perf_session__process_events(session);
	if (!err)
		err = explain->has_address ? show_address(explain, data->path) :
					     show_tally(explain, data->path);

	addr_location__exit(&explain->found);
	tally__exit(&explain->tally);
	zstd_fini(&session->zstd_data);
	perf_session__delete(session);
	return err;
}

int cmd_explain(int argc, const char **argv)
{
	struct explain explain = { .max_stack = PERF_MAX_STACK_DEPTH };
	struct perf_data data = { .mode = PERF_DATA_MODE_READ };
	const struct option options[] = {
		OPT_STRING('i', "input", &input_name, "file", "input file name"),
		OPT_BOOLEAN('a', "all", &explain.all,
			    "show every object and loss, with whole paths"),
		OPT_CALLBACK(0, "address", &explain, "address",
			     "follow one address from its mapping to its unwind rule",
			     parse_address),
		OPT_INTEGER('p', "pid", &explain.pid, "look only at the samples of this process"),
		OPT_BOOLEAN('j', "json", &explain.json, "print all of it as JSON"),
		OPT_CALLBACK(0, "fail-under", &explain.fail_under, "percent",
			     "exit with 1 if fewer samples have their name and callers",
			     parse_percent),
		OPT_INTEGER(0, "max-stack", &explain.max_stack, "the deepest stack to unwind"),
		OPT_STRING('k', "vmlinux", &symbol_conf.vmlinux_name, "file", "vmlinux pathname"),
		OPT_STRING(0, "kallsyms", &symbol_conf.kallsyms_name, "file", "kallsyms pathname"),
		OPT_CALLBACK(0, "symfs", NULL, "directory[,layout]", SYMFS_HELP,
			     symbol__config_symfs),
		OPT_BOOLEAN('f', "force", &symbol_conf.force, "don't complain, do it"),
		OPT_INCR('v', "verbose", &verbose, "be more verbose"),
		OPT_END()
	};
	static const char *const usage[] = { "perf explain [<options>]", NULL };
	struct stat st;

	if (parse_options(argc, argv, options, usage, 0))
		usage_with_options(usage, options);
	if (symbol__validate_sym_arguments())
		return -EINVAL;

	symbol_conf.use_callchain = true;
	symbol_conf.inline_name = false;
	symbol_conf.try_vmlinux_path = !symbol_conf.vmlinux_name;
	callchain_param.order = ORDER_CALLEE;
	if (!input_name || !*input_name)
		input_name = !fstat(STDIN_FILENO, &st) && S_ISFIFO(st.st_mode) ? "-" : "perf.data";
	data.path = input_name;
	data.force = symbol_conf.force;
	explain__init_tool(&explain.tool);
	progress__follow_ui(/*prints_as_it_goes=*/false);
	return run(&explain, &data);
}
