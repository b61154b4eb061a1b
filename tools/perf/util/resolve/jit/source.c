// SPDX-License-Identifier: GPL-2.0
#include "source.h"

#include <dwarf-regs.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"
#include "image.h"
#include "resolve/object/mapping.h"
#include "resolve/object/object.h"
#include "util/data.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/path.h"
#include "util/session.h"
#include "util/time-utils.h"
#include "util/util.h"

/* How often to see whether a live process has written more, where the clocks do not tell. */
#define REREAD_INTERVAL (10 * NSEC_PER_MSEC)

bool is_jitdump_name(const char *name, pid_t *pid)
{
	const char *base = strrchr(name, '/');
	char *end;

	if (!base || !strstarts(base, "/jit-") || !isdigit(base[5]))
		return false;
	*pid = strtol(base + 5, &end, 10);
	return !strcmp(end, ".dump");
}

struct jit_source *thread__new_jit_source(struct thread *thread, const char *name, pid_t name_pid,
					  u64 addr)
{
	struct jit_source *source = zalloc(sizeof(*source));
	struct jit_file *file = source ? thread__new_jit_file(thread, name, name, addr) : NULL;

	if (!file) {
		free(source);
		return NULL;
	}
	file->source = source;
	file->has_inner_pid = name_pid != file->pid;
	source->file = file;
	source->name_pid = name_pid;
	source->mapped_at = file->machine->jit.now;
	return source;
}

static void jit_source__delete(struct jit_source *source)
{
	if (!source)
		return;
	for (size_t i = 0; i < source->nr_maps; i++)
		map__put(source->maps[i]);
	for (size_t i = 0; i < source->nr_dsos; i++)
		dso__put(source->dsos[i]);
	free(source->maps);
	free(source->dsos);
	jitdump__exit(&source->dump);
	if (source->bytes.mapped)
		object_file__unmap(&source->bytes);
	free(source);
}

void machine__free_jit_sources(struct machine *machine)
{
	for (struct jit_file *file = machine->jit.files; file; file = file->next)
		jit_source__delete(file->source);
}

static bool match_tsc(struct jit_source *source, const struct perf_record_time_conv *conv)
{
	source->tsc = (struct perf_tsc_conversion){
		.time_shift = conv->time_shift,
		.time_mult = conv->time_mult,
		.time_zero = conv->time_zero,
		.cap_user_time_zero = true,
	};
	if (event_contains(*conv, cap_user_time_short)) {
		source->tsc.time_cycles = conv->time_cycles;
		source->tsc.time_mask = conv->time_mask;
		source->tsc.cap_user_time_zero = conv->cap_user_time_zero;
		source->tsc.cap_user_time_short = conv->cap_user_time_short;
	}
	return conv->time_mult && conv->time_shift < 64 && source->tsc.cap_user_time_zero;
}

static bool match_clock(struct jit_source *source, struct perf_session *session)
{
	struct evsel *evsel;

	if (!(evlist__combined_sample_type(session->evlist) & PERF_SAMPLE_TIME))
		return false;
	if (source->dump.arch_timestamps)
		return match_tsc(source, &session->time_conv);

	evlist__for_each_entry(session->evlist, evsel) {
		if (!evsel->core.attr.use_clockid || evsel->core.attr.clockid != CLOCK_MONOTONIC)
			return false;
	}
	return true;
}

static void choose_format(struct jit_source *source, struct perf_session *session)
{
	struct perf_env *env = perf_session__env(session);
	struct elf_format *format = &source->format;
	struct jitdump *dump = &source->dump;

	/*
	 * The dump knows whether its process is a 32-bit one, but not every
	 * runtime fills this in.
	 */
	format->e_machine = perf_env__e_machine(env, &format->e_flags);
	if (e_machine__family(dump->e_machine) == e_machine__family(format->e_machine))
		format->e_machine = dump->e_machine;
	dump->e_machine = format->e_machine;
	format->is_64_bit = jitdump__is_64_bit(dump, perf_env__kernel_is_64_bit(env));
	/* That of the code and its CFI, whichever the dump's own fields have. */
	format->big_endian = host_is_bigendian() != session->header.needs_swap;
}

/* Map the file anew if it has grown. False if it cannot be read. */
static bool map_file(struct jit_source *source)
{
	struct object_file *bytes = &source->bytes;
	int fd = jit_file__open(source->file), err = 0;
	struct stat st;

	if (fd < 0)
		return false;
	if (!fstat(fd, &st) && (u64)st.st_size > bytes->size)
		err = object_file__map(bytes, fd, st.st_size);
	close(fd);
	if (err)
		jit_file__complain(source->file, strerror(-err));
	return !err;
}

/* The dump now has all that happened up to this time on the recording's clock, or about. */
static u64 complete_until(const struct jit_source *source, u64 wall_clock)
{
	u64 now = source->file->machine->jit.now;

	if (source->has_clock && !source->dump.arch_timestamps && wall_clock >= now)
		return wall_clock;
	return now + REREAD_INTERVAL;
}

void jit_source__read(struct jit_source *source)
{
	struct jit_file *file = source->file;
	struct perf_session *session = file->machine->machines->session;
	u64 wall_clock;

	if (source->is_final || file->machine->jit.now < source->next_read)
		return;
	wall_clock = rdclock();
	source->is_final = !session->data->is_pipe || (kill(file->pid, 0) && errno == ESRCH);
	if (!map_file(source)) {
		source->is_final = true;
		return;
	}

	jitdump__read(&source->dump, source->bytes.data, source->bytes.size);
	source->has_clock = match_clock(source, session);
	source->next_read = complete_until(source, wall_clock);
	choose_format(source, session);

	if (source->dump.fault)
		jit_file__complain(file, source->dump.fault);
	else if (source->dump.cut_off && source->is_final)
		jit_file__complain(file, source->bytes.size ? "cut off" : "empty");
}

u64 jit_source__time(const struct jit_source *source, const struct jit_placement *placement)
{
	struct perf_tsc_conversion tsc;

	if (!source->has_clock)
		return source->mapped_at;
	if (!source->dump.arch_timestamps)
		return placement->time;
	tsc = source->tsc;
	return tsc_to_perf_time(placement->time, &tsc);
}

pid_t jit_source__pid(const struct jit_source *source, const struct jit_placement *placement)
{
	pid_t owner = source->file->pid;

	/* The pids of a container mean nothing here. */
	if (source->name_pid != owner || !placement->pid || placement->pid == source->dump.pid)
		return owner;
	return placement->pid;
}

void jit_source__object_name(const struct jit_source *source, const struct jit_function *function,
			     const char *dump_path, char *buf, size_t size)
{
	scnprintf(buf, size, "%.*sjitted-%d-%" PRIu64 ".so",
		  (int)(perf_basename(dump_path) - dump_path), dump_path, source->name_pid,
		  function->index);
}

static struct dso *new_dso(struct jit_source *source, const struct jit_function *function)
{
	struct object_file *file;
	char name[PATH_MAX];
	struct dso *dso;
	size_t size;
	u8 *image = jit_image__new(&source->dump, function, &source->format, /*bid=*/NULL, &size);

	jit_source__object_name(source, function, source->file->recorded, name, sizeof(name));
	file = image ? object_file__from_memory(name, image, size) : NULL;
	dso = file ? dso__new(name) : NULL;
	if (!dso) {
		object_file__delete(file);
		return NULL;
	}
	dso__set_short_name(dso, perf_basename(dso__long_name(dso)), /*name_allocated=*/false);
	dso__adopt_file(dso, file);
	dso__resolved(dso)->jitdump = source;
	return dso;
}

static struct map *new_map(struct jit_source *source, const struct jit_placement *placement)
{
	const struct jit_function *function = &source->dump.functions[placement->function];
	struct dso **dso;
	struct map *map;

	if (realloc_array_as_needed(source->dsos, source->nr_dsos, placement->function, NULL))
		return NULL;
	dso = &source->dsos[placement->function];
	*dso = *dso ?: new_dso(source, function);

	map = *dso ? map__new2(placement->addr, *dso) : NULL;
	if (map) {
		map__set_end(map, placement->addr + function->extent);
		map__set_pgoff(map, JIT_IMAGE__TEXT_OFFSET);
		RC_CHK_ACCESS(map)->prot = PROT_READ | PROT_EXEC;
	}
	return map;
}

struct map *jit_source__map(struct jit_source *source, size_t idx)
{
	if (realloc_array_as_needed(source->maps, source->nr_maps, idx, NULL))
		return NULL;
	if (!source->maps[idx])
		source->maps[idx] = new_map(source, &source->dump.placements[idx]);
	return map__get(source->maps[idx]);
}
