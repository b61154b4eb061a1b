// SPDX-License-Identifier: GPL-2.0
#include "mend.h"

#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "resolve/jit/file.h"
#include "resolve/jit/source.h"
#include "resolve/object/object.h"
#include "tally.h"
#include "util/symbol.h"
#include "util/vdso.h"

/* perf record takes no more: a sample's size has 16 bits. */
#define MAX_DUMP_SIZE 65528U

bool loss__is_mendable(const struct loss *loss, const struct tally *tally)
{
	enum cause cause = loss->cause;

	if (cause == CAUSE__DUMP_TOO_SHORT)
		return tally->dump_size < MAX_DUMP_SIZE;
	/* Whoever asks for less than the default wants short stacks. */
	if (cause == CAUSE__MAX_STACK)
		return tally->max_stack >= PERF_MAX_STACK_DEPTH;
	if (cause == CAUSE__NO_UNWIND_INFO)
		return loss->place && !dso__is_vdso(loss->place->dso);
	return loss->place && cause != CAUSE__NO_MAPPING && cause != CAUSE__NO_SYMBOL &&
	       cause != CAUSE__NO_LINE && cause != CAUSE__BAD_UNWIND_INFO &&
	       cause != CAUSE__LOST_REGISTER;
}

const char *dso__id_str(struct dso *dso, char *buf)
{
	const struct object_file *image = dso__local_file(dso, OBJECT_IMAGE);

	buf[0] = '\0';
	if (dso__has_build_id(dso) || image)
		build_id__snprintf(dso__has_build_id(dso) ? dso__bid(dso) : &image->build_id, buf,
				   SBUILD_ID_SIZE);
	return buf;
}

static void mend_file(const struct loss *loss, char *buf)
{
	const struct object_file *faulty = dso__faulty_file(loss->place->dso);
	char id[SBUILD_ID_SIZE], fault[FAULT_STR_SIZE];
	int len = 0;

	if (faulty)
		len = scnprintf(buf, MEND_SIZE, "%s: %s. ", faulty->path,
				object_file__fault_str(faulty, fault));
	dso__id_str(loss->place->dso, id);
	if (id[0])
		scnprintf(buf + len, MEND_SIZE - len,
			  "Fetch build id %s: run perf archive where it was recorded, or set DEBUGINFOD_URLS.",
			  id);
	else
		scnprintf(buf + len, MEND_SIZE - len,
			  "Put the recorded file back, or name a copy of its tree with --symfs.");
}

static void mend_debug_info(struct dso *dso, char *buf)
{
	char id[SBUILD_ID_SIZE];

	if (dso__id_str(dso, id)[0])
		scnprintf(buf, MEND_SIZE,
			  "Install the debug file with build id %s, set DEBUGINFOD_URLS, or build with -g.",
			  id);
	else
		scnprintf(buf, MEND_SIZE, "Build it with -g, and do not strip it.");
}

static void mend_jit_file(const struct tally_object *place, char *buf)
{
	const struct jit_file *file = place->dump ? place->dump->file :
						    dso__resolved(place->dso)->perf_map;

	scnprintf(buf, MEND_SIZE, "%s: %s. Keep a whole copy with perf archive after recording.",
		  file->path ?: file->recorded, file->fault);
}

static void mend_unwind_info(const struct tally_object *place, char *buf)
{
	if (place->is_dump || !dso__local_file(place->dso, OBJECT_IMAGE))
		scnprintf(buf, MEND_SIZE,
			  "Have the runtime keep frame pointers (java -XX:+PreserveFramePointer) or write unwind info (python -X perf_jit).");
	else
		scnprintf(buf, MEND_SIZE,
			  "Build it with -fasynchronous-unwind-tables or -fno-omit-frame-pointer, and give its assembly .cfi directives.");
}

const char *loss__mend(const struct loss *loss, const struct tally *tally, char *buf)
{
	const struct tally_object *place = loss->place;

	if (!loss__is_mendable(loss, tally))
		return NULL;

	if (loss->cause == CAUSE__DUMP_TOO_SHORT)
		scnprintf(buf, MEND_SIZE, "Record with --call-graph dwarf,%u.",
			  tally->dump_size < 32768 ? 32768 : MAX_DUMP_SIZE);
	else if (loss->cause == CAUSE__MAX_STACK)
		scnprintf(buf, MEND_SIZE, "Pass --max-stack %lld to report and script.",
			  8LL * tally->max_stack);
	else if (loss->cause == CAUSE__NO_UNWIND_INFO)
		mend_unwind_info(place, buf);
	else if (loss->cause == CAUSE__NO_KERNEL_SYMBOLS)
		scnprintf(buf, MEND_SIZE,
			  "Pass the recorded kernel's --kallsyms or --vmlinux, or record with kernel.kptr_restrict=0 and run perf archive there.");
	else if (loss->cause == CAUSE__NO_PERF_MAP)
		scnprintf(buf, MEND_SIZE,
			  "Have the runtime describe its code: node --perf-basic-prof, python -X perf, java -agentpath:libperf-jvmti.so, DOTNET_PerfMapEnabled=1.");
	else if (loss->cause == CAUSE__JIT_CLOCK)
		return place->dump->dump.arch_timestamps ? "Record without -k." :
							   "Record with -k 1.";
	else if (loss->cause == CAUSE__JIT_FILE)
		mend_jit_file(place, buf);
	else if (loss->cause == CAUSE__STRIPPED || loss->cause == CAUSE__NO_DEBUG_INFO)
		mend_debug_info(place->dso, buf);
	else
		mend_file(loss, buf);
	return buf;
}
