// SPDX-License-Identifier: GPL-2.0
#include "running.h"

#include <dwarf-regs.h>
#include <errno.h>
#include <linux/kernel.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "kallsyms.h"
#include "resolve/object/object.h"
#include "util/data.h"
#include "util/debug.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/path.h"
#include "util/session.h"
#include "util/symbol.h"

#define PROC_KALLSYMS "/proc/kallsyms"

static bool is_live(struct machine *machine)
{
	struct perf_session *session = machine->machines ? machines__session(machine->machines) :
							   NULL;

	return !session || !session->data || perf_data__is_write(session->data);
}

/* With no header at all, as in an old pipe, only the kernel's address is left to compare. */
static bool is_at_same_address(struct map *kernel)
{
	struct ref_reloc_sym *anchor = kernel ? map__kmap(kernel)->ref_reloc_sym : NULL;
	u64 addr;

	return !anchor || !anchor->name ||
	       (!kallsyms__get_function_start(PROC_KALLSYMS, anchor->name, &addr) &&
		addr == anchor->addr);
}

bool machine__is_running_kernel(struct machine *machine)
{
	struct map *kernel = machine__kernel_map(machine);
	struct perf_env *env = machine->env;
	struct build_id running = {};
	struct utsname uts;

	if (is_live(machine) || !env)
		return true;
	if (kernel && dso__has_build_id(map__dso(kernel)) &&
	    !sysfs__read_build_id("/sys/kernel/notes", &running))
		return dso__build_id_equal(map__dso(kernel), &running);
	if (!env->os_release || !env->arch || uname(&uts))
		return is_at_same_address(kernel);

	return !strcmp(env->os_release, uts.release) &&
	       e_machine__family(perf_env__e_machine(env, NULL)) == e_machine__family(EM_HOST);
}

static bool is_same_module(struct dso *module)
{
	const char *name = dso__short_name(module);
	struct build_id running = {};
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "/sys/module/%.*s/notes/.note.gnu.build-id",
		  (int)strlen(name) - 2, name + 1);
	return !dso__has_build_id(module) || sysfs__read_build_id(path, &running) ||
	       dso__build_id_equal(module, &running);
}

int map__load_module_kallsyms(struct map *map)
{
	struct kmap *kmap = __map__kmap(map);
	struct machine *machine = kmap && kmap->kmaps ? maps__machine(kmap->kmaps) : NULL;
	struct kallsyms *kallsyms = NULL;

	/* It is loading the kernel that reads kallsyms. */
	if (machine && machine__kernel_map(machine))
		map__load(machine__kernel_map(machine));

	if (machine && machine->modules_await_kallsyms) {
		machine->modules_await_kallsyms = false;
		kallsyms = kallsyms__read(PROC_KALLSYMS);
	}
	if (kallsyms)
		kallsyms__load_modules(kallsyms, kmap->kmaps, is_same_module);
	kallsyms__put(kallsyms);
	return dso__has_symbols(map__dso(map)) ? 1 : -1;
}

static int load(struct dso *dso, struct map *map, const char *path)
{
	int nr = dso__load_kallsyms(dso, path, map);

	if (nr > 0)
		pr_debug("Using %s for symbols\n", path);
	return nr;
}

int dso__load_recorded_kallsyms(struct dso *dso, struct map *map, const char *with_kcore)
{
	struct machine *machine = maps__machine(map__kmaps(map));
	bool is_running = machine__is_running_kernel(machine);
	char id[SBUILD_ID_SIZE], path[PATH_MAX];
	int nr = with_kcore ? load(dso, map, with_kcore) : -1;

	/*
	 * The copy reads many times faster than the kernel can print. It has the
	 * modules of the day that it was made, though, so for those the running
	 * kernel is asked if a module turns out to have no file.
	 */
	build_id__snprintf(dso__bid(dso), id, sizeof(id));
	if (nr <= 0 && dso__has_build_id(dso) && !(is_running && is_live(machine)) &&
	    build_id_cache__kallsyms_path(id, path, sizeof(path))) {
		machine->modules_await_kallsyms =
			is_running && !symbol__restricted_filename(PROC_KALLSYMS, PROC_KALLSYMS);
		nr = load(dso, map, path);
	}
	if (nr > 0 || !is_running || symbol_conf.symfs[0])
		return nr;

	machine->modules_await_kallsyms = false;
	scnprintf(path, sizeof(path), "%s" PROC_KALLSYMS, machine->root_dir);
	return load(dso, map, path);
}

struct two_kallsyms {
	struct kallsyms *cached, *running;
};

static int needs_running_kallsyms(struct dso *dso, void *data)
{
	const struct two_kallsyms *two = data;

	return dso__is_kmod(dso) && dso__hit(dso) && !dso__file(dso, OBJECT_SYMBOLS) &&
	       !kallsyms__has_module(two->cached, dso__short_name(dso)) &&
	       kallsyms__has_module(two->running, dso__short_name(dso)) && is_same_module(dso);
}

int machine__cache_kallsyms(struct machine *machine)
{
	struct dso *kernel = map__dso(machine__kernel_map(machine));
	char id[SBUILD_ID_SIZE], path[PATH_MAX];
	struct two_kallsyms two = {};
	bool is_cached;
	int err = 0;

	if (!machine__is_running_kernel(machine))
		return 0;
	build_id__snprintf(dso__bid(kernel), id, sizeof(id));
	is_cached = build_id_cache__kallsyms_path(id, path, sizeof(path)) && is_regular_file(path);
	two.cached = is_cached ? kallsyms__read(path) : NULL;
	two.running = kallsyms__read(PROC_KALLSYMS);

	if (two.running &&
	    (!two.cached || dsos__for_each_dso(&machine->dsos, needs_running_kallsyms, &two)) &&
	    ((is_cached && unlink(path)) ||
	     build_id_cache__add_s(id, DSO__NAME_KALLSYMS, /*nsi=*/NULL, /*is_kallsyms=*/true,
				   /*is_vdso=*/false)))
		err = -errno;
	kallsyms__put(two.cached);
	kallsyms__put(two.running);
	return err;
}
