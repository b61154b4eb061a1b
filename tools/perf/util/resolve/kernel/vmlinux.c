// SPDX-License-Identifier: GPL-2.0
/* The places where kernels are installed. util/symbol.h declares dso__load_vmlinux_path(). */
#include <linux/kernel.h>
#include <string.h>
#include <sys/utsname.h>

#include "resolve/object/search.h"
#include "running.h"
#include "util/build-id.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/symbol.h"

/* The kernel's release goes between the two. */
static const struct {
	const char *before, *after;
} release_paths[] = {
	{ "/boot/vmlinux-", "" },
	{ "/usr/lib/debug/boot/vmlinux-", "" },
	{ "/lib/modules/", "/build/vmlinux" },
	{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
	{ "/usr/lib/debug/boot/vmlinux-", ".debug" },
};

static int load(struct dso *dso, struct map *map, const char *path)
{
	/* dso__load_vmlinux() looks under the symfs only for a relative path. */
	char *name = strdup(symbol_conf.symfs[0] && path[0] == '/' ? path + 1 : path);

	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the callee takes the copy. */
	return name ? dso__load_vmlinux(dso, map, name, /*vmlinux_allocated=*/true) : -1;
}

/* Not known sooner: a pipe gives it after symbol__init(). */
static const char *recorded_release(struct machine *machine, struct utsname *uts)
{
	if (machine->env && machine->env->os_release)
		return machine->env->os_release;
	return machine__is_running_kernel(machine) && !uname(uts) ? uts->release : NULL;
}

static int load_installed(struct dso *dso, struct map *map)
{
	struct machine *machine = maps__machine(map__kmaps(map));
	char path[PATH_MAX];
	struct utsname uts;
	const char *release = recorded_release(machine, &uts);
	int nr = load(dso, map, "vmlinux");

	/* With no build id to compare, this machine's file would pass for any kernel. */
	if (nr <= 0 &&
	    (dso__has_build_id(dso) || symbol_conf.symfs[0] || machine__is_running_kernel(machine)))
		nr = load(dso, map, "/boot/vmlinux");

	for (size_t i = 0; nr <= 0 && release && i < ARRAY_SIZE(release_paths); i++) {
		scnprintf(path, sizeof(path), "%s%s%s", release_paths[i].before, release,
			  release_paths[i].after);
		nr = load(dso, map, path);
	}

	if (nr > 0 || !dso__has_build_id(dso))
		return nr;
	build_id__debug_path(dso__bid(dso), path);
	return load(dso, map, path);
}

static int load_cached(struct dso *dso, struct map *map, bool is_debug)
{
	char *path = __dso__build_id_filename(dso, NULL, 0, is_debug, /*is_kallsyms=*/false);

	return path ? dso__load_vmlinux(dso, map, path, /*vmlinux_allocated=*/true) : -1;
}

int dso__load_vmlinux_path(struct dso *dso, struct map *map)
{
	int nr = symbol_conf.try_vmlinux_path ? load_installed(dso, map) : 0;

	if (nr > 0 || symbol_conf.ignore_vmlinux_buildid)
		return nr;
	nr = load_cached(dso, map, /*is_debug=*/false);
	return nr > 0 ? nr : load_cached(dso, map, /*is_debug=*/true);
}
