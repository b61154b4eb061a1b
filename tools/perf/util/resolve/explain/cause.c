// SPDX-License-Identifier: GPL-2.0
#include "cause.h"

#include <linux/string.h>

#include "resolve/jit/file.h"
#include "resolve/jit/process.h"
#include "resolve/jit/source.h"
#include "resolve/object/object.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/vdso.h"

static const struct {
	const char *id;
	const char *text;
} causes[NR_CAUSES] = {
	[CAUSE__NO_MAPPING] = { "no-mapping", "nothing is mapped there" },
	[CAUSE__FILE_MISSING] = { "file-missing", "the file is missing" },
	[CAUSE__FILE_MISMATCH] = { "file-mismatch", "the file is not the recorded one" },
	[CAUSE__FILE_DAMAGED] = { "file-damaged", "the file cannot be used" },
	[CAUSE__STRIPPED] = { "stripped", "it is stripped" },
	[CAUSE__NO_SYMBOL] = { "no-symbol", "no symbol covers the address" },
	[CAUSE__NO_KERNEL_SYMBOLS] = { "no-kernel-symbols", "no kallsyms or vmlinux" },
	[CAUSE__NO_PERF_MAP] = { "no-perf-map", "no perf map or jitdump" },
	[CAUSE__JIT_FILE] = { "jit-file", "unusable perf map or jitdump" },
	[CAUSE__JIT_CLOCK] = { "jit-clock", "the jitdump has another clock" },
	[CAUSE__NO_DEBUG_INFO] = { "no-debug-info", "no debug info" },
	[CAUSE__NO_LINE] = { "no-line", "no line covers the address" },
	[CAUSE__DUMP_TOO_SHORT] = { "dump-too-short", "the stack dump is too short" },
	[CAUSE__DUMP_STOPPED] = { "dump-stopped", "the kernel could not copy the stack" },
	[CAUSE__MAX_STACK] = { "max-stack", "the stack is deeper than --max-stack" },
	[CAUSE__NO_UNWIND_INFO] = { "no-unwind-info", "no unwind info" },
	[CAUSE__BAD_UNWIND_INFO] = { "bad-unwind-info", "the unwind info leads nowhere" },
	[CAUSE__LOST_REGISTER] = { "lost-register", "a register was not sampled" },
};

const char *cause__id(enum cause cause)
{
	return causes[cause].id;
}

const char *cause__str(enum cause cause)
{
	return causes[cause].text;
}

const char *object_file__fault_str(const struct object_file *file, char *buf)
{
	if (file->fault == OBJECT_FAULT__UNREADABLE && file->open_errno)
		return str_error_r(file->open_errno, buf, FAULT_STR_SIZE);
	return object_fault__str(file->fault);
}

static bool is_another_file(const struct object_file *file)
{
	return file->fault == OBJECT_FAULT__NO_BUILD_ID || file->fault == OBJECT_FAULT__BUILD_ID ||
	       file->fault == OBJECT_FAULT__CRC || file->fault == OBJECT_FAULT__UNIT_ID ||
	       file->fault == OBJECT_FAULT__ARCHITECTURE;
}

/* What the place where @file was found should have held. */
static enum object_role expected_role(const struct object_file *file)
{
	static const enum dso_binary_type debug_places[] = {
		DSO_BINARY_TYPE__DEBUGLINK,
		DSO_BINARY_TYPE__BUILD_ID_CACHE_DEBUGINFO,
		DSO_BINARY_TYPE__FEDORA_DEBUGINFO,
		DSO_BINARY_TYPE__UBUNTU_DEBUGINFO,
		DSO_BINARY_TYPE__MIXEDUP_UBUNTU_DEBUGINFO,
		DSO_BINARY_TYPE__BUILDID_DEBUGINFO,
		DSO_BINARY_TYPE__OPENEMBEDDED_DEBUGINFO,
		DSO_BINARY_TYPE__GNU_DEBUGDATA,
	};

	for (size_t i = 0; i < ARRAY_SIZE(debug_places); i++) {
		if (file->origin == debug_places[i])
			return OBJECT_DWARF;
	}
	return OBJECT_IMAGE;
}

static bool is_jit_code(struct dso *dso)
{
	const char *name = dso__long_name(dso);

	return is_perf_pid_map_name(name) ||
	       (is_jit_memory(name) && !dso__has_build_id(dso) && !dso__file(dso, OBJECT_IMAGE));
}

bool dso__suffers_from(struct dso *dso, const struct object_file *file)
{
	if (!file->fault || is_jit_code(dso))
		return false;
	for (int role = 0; role < OBJECT_NR_ROLES; role++) {
		if (object_file__has(file, role) && dso__local_file(dso, role) == file)
			return true;
	}
	/* Other kernels' files lie in the usual places, and kallsyms stands in for this one's. */
	if (dso__kernel(dso) && is_another_file(file) && dso__has_symbols(dso))
		return false;
	/* Nothing stands in for a part of the DWARF, which has no place of its own. */
	return file->origin == DSO_BINARY_TYPE__NOT_FOUND ||
	       !dso__local_file(dso, expected_role(file));
}

const struct object_file *dso__faulty_file(struct dso *dso)
{
	const struct object_file *file;

	for (size_t i = 0; (file = dso__candidate(dso, i)); i++) {
		if (dso__suffers_from(dso, file))
			return file;
	}
	return NULL;
}

/* The cause that lies with @dso's files, or else @otherwise. */
static enum cause file_cause(struct dso *dso, enum cause otherwise)
{
	const struct object_file *file = dso__faulty_file(dso);

	if (!file)
		return otherwise;
	return is_another_file(file) ? CAUSE__FILE_MISMATCH : CAUSE__FILE_DAMAGED;
}

static enum cause jit_cause(struct dso *dso, const struct jit_source *dump)
{
	const struct jit_file *perf_map = dso__resolved(dso)->perf_map;

	if (dump && dump->file->fault)
		return CAUSE__JIT_FILE;
	if (dump)
		return dump->has_clock ? CAUSE__NO_SYMBOL : CAUSE__JIT_CLOCK;
	if (!perf_map || !perf_map->path)
		return CAUSE__NO_PERF_MAP;
	return perf_map->fault ? CAUSE__JIT_FILE : CAUSE__NO_SYMBOL;
}

enum cause dso__name_cause(struct dso *dso, const struct jit_source *dump)
{
	if (!dso)
		return CAUSE__NO_MAPPING;
	if (dso__kernel(dso))
		return dso__has_symbols(dso) ? CAUSE__NO_SYMBOL :
					       file_cause(dso, CAUSE__NO_KERNEL_SYMBOLS);
	if (is_jit_code(dso))
		return jit_cause(dso, dump);
	if (dso__file(dso, OBJECT_SYMBOLS))
		return file_cause(dso, CAUSE__NO_SYMBOL);
	if (!dso__file(dso, OBJECT_IMAGE))
		return file_cause(dso, CAUSE__FILE_MISSING);
	/* The kernel strips its vdso, and few distributions ship the rest. */
	return file_cause(dso, dso__is_vdso(dso) ? CAUSE__NO_SYMBOL : CAUSE__STRIPPED);
}

enum cause dso__line_cause(struct dso *dso)
{
	if (is_jit_code(dso) || dso__is_vdso(dso))
		return CAUSE__NO_LINE;
	return file_cause(dso,
			  dso__file(dso, OBJECT_DWARF) ? CAUSE__NO_LINE : CAUSE__NO_DEBUG_INFO);
}

enum cause unwind_outcome__cause(const struct unwind_outcome *outcome)
{
	static const enum cause of_end[UNWIND_NR_ENDS] = {
		[UNWIND_END__MAX_STACK] = CAUSE__MAX_STACK,
		[UNWIND_END__DUMP_TOO_SHORT] = CAUSE__DUMP_TOO_SHORT,
		[UNWIND_END__NO_MAPPING] = CAUSE__NO_MAPPING,
		[UNWIND_END__NO_OBJECT] = CAUSE__FILE_MISSING,
		[UNWIND_END__NO_RULE] = CAUSE__NO_UNWIND_INFO,
		[UNWIND_END__LOST_REGISTER] = CAUSE__LOST_REGISTER,
		[UNWIND_END__BAD_RULE] = CAUSE__BAD_UNWIND_INFO,
	};
	enum cause cause = of_end[outcome->end];

	if (cause == CAUSE__FILE_MISSING && outcome->dso)
		return is_jit_code(outcome->dso) ? CAUSE__NO_UNWIND_INFO :
						   file_cause(outcome->dso, cause);
	return cause;
}

enum cause sample__stack_cause(const struct perf_sample *sample)
{
	const struct stack_dump *dump = &sample->user_stack;
	enum cause cause = unwind_outcome__cause(&sample->unwound);

	/* The copy ends at the first page that is not in memory. The room for it comes first. */
	if (dump->data && (!dump->size || cause == CAUSE__DUMP_TOO_SHORT) &&
	    dump->size < ((const u64 *)dump->data)[-1])
		return CAUSE__DUMP_STOPPED;
	return cause;
}
