// SPDX-License-Identifier: GPL-2.0
#include "vdso.h"

#include "resolve/object/file.h"
#include "util/evlist.h"
#include "util/machine.h"
#include "util/sample.h"
#include "util/vdso.h"

/*
 * Given an id for "[vdso]", older perf looks for it in the cache and nowhere
 * else. Under this name, the id does not keep it from using its own vdso.
 */
#define UNCACHED_VDSO "[vdso:uncached]"

int perf_event__synthesize_vdso_build_id(const struct perf_tool *tool, struct evlist *evlist,
					 perf_event__handler_t process, struct machine *machine,
					 bool will_cache)
{
	struct object_file *vdso = object_file__own_vdso();
	struct perf_sample sample;
	int err = 0;

	perf_sample__init(&sample, /*all=*/true);
	sample.evsel = evsel__get(evlist__first(evlist));
	if (vdso && build_id__is_defined(&vdso->build_id))
		err = perf_event__synthesize_build_id(tool, &sample, machine, process,
						      PERF_RECORD_MISC_USER, &vdso->build_id,
						      will_cache ? DSO__NAME_VDSO : UNCACHED_VDSO);
	perf_sample__exit(&sample);
	object_file__delete(vdso);
	return err;
}

struct dso *machine__new_foreign_vdso(struct machine *machine, enum dso_type type)
{
	struct dso *uncached = dsos__find(&machine->dsos, UNCACHED_VDSO, /*cmp_short=*/false);
	struct dso *dso = machine__findnew_dso(machine, DSO__NAME_VDSO);

	if (dso && uncached)
		dso__set_build_id(dso, dso__bid(uncached));
	dso__put(uncached);

	/* The recorded build id is that of the recording perf's own vdso. */
	if (dso && type == DSO__TYPE_32BIT && dso__type(dso, machine) == DSO__TYPE_64BIT) {
		dso__put(dso);
		dso = machine__findnew_dso(machine, DSO__NAME_VDSO32);
	}
	return dso;
}
