// SPDX-License-Identifier: GPL-2.0
#include "addr2line.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "dwarf-file.h"
#include "lines.h"
#include "resolve/object/code.h"
#include "util/dso.h"
#include "util/srcline.h"
#include "util/symbol.h"

/* A function inlined into another has one symbol, however many addresses it has there. */
struct inlined_symbol {
	const char *name;
	struct symbol *host;
	struct symbol *sym;
};

static bool inlined_symbol__equal(const void *item, const void *key)
{
	const struct inlined_symbol *a = item, *b = key;

	return a->name == b->name && a->host == b->host;
}

static void inlined_symbol__exit(void *item)
{
	struct inlined_symbol *entry = item;

	if (entry->sym && entry->sym != entry->host)
		symbol__delete(entry->sym);
}

static struct symbol *dso__inlined_symbol(struct dso *dso, struct symbol *host, const char *name)
{
	struct set *symbols = &dso__resolved(dso)->inlined_symbols;
	struct inlined_symbol key = { .name = name, .host = host };
	u64 hash = set__mix((uintptr_t)name, (uintptr_t)host);
	struct inlined_symbol *entry = set__find(symbols, hash, inlined_symbol__equal, &key);

	entry = entry ?: set__add_copy(symbols, hash, &key, sizeof(key));
	if (entry && !entry->sym)
		entry->sym = new_inline_sym(dso, host, name);
	return entry ? entry->sym : NULL;
}

void dso__free_libdw(struct dso *dso)
{
	set__exit(&dso__resolved(dso)->inlined_symbols, inlined_symbol__exit);
	lines__zdelete(&dso__resolved(dso)->lines);
	lines__zdelete(&dso__resolved(dso)->whole_lines);
}

static int find_inlines(struct dso *dso, struct lines *lines, u64 vaddr, struct inline_node *node,
			struct symbol *host)
{
	bool with_lines = !symbol_conf.callchain_without_lines;
	struct source_frame frames[LINES__MAX_DEPTH];
	int nr = lines__frames(lines, vaddr, with_lines, frames);

	node->shares_symbols = nr > 0;
	for (int i = 0; i < nr; i++) {
		/* The symbol table knows the function best: DWARF has no name for "f.isra.0". */
		struct symbol *sym = !i && host ? host :
						  dso__inlined_symbol(dso, host, frames[i].name);
		char *srcline = NULL;

		if (with_lines)
			srcline = srcline_from_fileline(frames[i].file, frames[i].line) ?:
					  SRCLINE_UNKNOWN;
		if (!sym || inline_list__append_tail(sym, srcline, node)) {
			zfree_srcline(&srcline);
			inline_node__clear_frames(node);
			node->shares_symbols = false;
			return -ENOMEM;
		}
	}
	return nr > 0 ? 1 : nr;
}

static int find_line(struct lines *lines, u64 vaddr, char **file, unsigned int *line_nr)
{
	unsigned int line;
	const char *name;
	int ret = lines__find(lines, vaddr, &name, &line);

	if (ret <= 0)
		return ret;
	if (line_nr)
		*line_nr = line;
	if (file)
		*file = strdup(name);
	return !file || *file ? 1 : -ENOMEM;
}

/* From the kernel's placement of a module's sections to libdw's. */
static bool place_in_module(struct dso *dso, struct lines *lines, u64 *addr)
{
	u64 from, to;
	const char *section = dso__module_section(dso, *addr, &from);

	if (!section || !dwarf_file__section_address(lines__file(lines), section, &to))
		return false;
	*addr += to - from;
	return true;
}

int libdw__addr2line(u64 addr, char **file, unsigned int *line_nr, struct dso *dso,
		     struct inline_node *node, struct symbol *sym)
{
	struct lines *lines;
	int ret;

	mutex_lock(dso__lock(dso));
	lines = dso__lines(dso);
	if (!lines)
		ret = -EINVAL;
	else if (dso__is_kmod(dso) ? !place_in_module(dso, lines, &addr) : dso__rel(dso))
		ret = 0;
	else if (node)
		ret = find_inlines(dso, lines, addr, node, sym);
	else
		ret = find_line(lines, addr, file, line_nr);
	if (lines && lines__are_tiny(lines) && !dso__resolved(dso)->inlined_symbols.nr)
		lines__zdelete(&dso__resolved(dso)->lines);
	mutex_unlock(dso__lock(dso));
	return ret;
}
