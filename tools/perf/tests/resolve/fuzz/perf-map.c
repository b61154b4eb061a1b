// SPDX-License-Identifier: GPL-2.0
/* A perf map, and the symbol at each address that it mentions. */
#include "resolve/jit/perf-map.h"

#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "util/symbol.h"

static char *terminated(const u8 *data, size_t size)
{
	return memcpy(calloc(1, size + 1), data, size);
}

static void find_symbol(struct dso *dso, u64 addr)
{
	struct symbol *sym = dso__find_symbol(dso, addr);

	assert(!sym || (sym->start <= addr && (addr < sym->end || addr == sym->start)));
	fuzz__read_string(sym ? sym->name : NULL);
}

void fuzz(const u8 *data, size_t size)
{
	struct dso *dso = dso__new("/tmp/perf-1.map");
	char *text = terminated(data, size);

	dso__parse_perf_map(dso, terminated(data, size), size);
	for (char *line = text; line; line = *line ? strchr(line + 1, '\n') : NULL) {
		u64 addr = strtoull(line, NULL, 16);

		find_symbol(dso, addr - 1);
		find_symbol(dso, addr);
	}
	dso__sort_by_name(dso);
	dso__put(dso);
	free(text);
}
