// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "frame.h"
#include "resolve/object/object.h"
#include "resolve/unwind/tables.h"
#include "util/map.h"
#include "util/symbol.h"

static struct code_range frame__function(const struct frame *frame, u64 vaddr)
{
	const struct symbol *sym = frame->sym;
	size_t len = sym ? strlen(sym->name) : 0;

	/* The cold part of a function starts inside its frame, not at an entry point. */
	if (!sym || strstr(sym->name, ".cold"))
		return (struct code_range){};
	return (struct code_range){
		.vaddr = vaddr - (frame->file_offset - sym->start),
		.size = symbol__size(sym),
		.is_plt = len >= 4 &&
			  (!strcmp(sym->name + len - 4, "@plt") || !strcmp(sym->name, ".plt")),
		/* glibc's loader calls the libraries' constructors from there. */
		.follows_entry = !strcmp(sym->name, "_dl_start_user"),
	};
}

const struct unwind_rule *__frame__rule(struct frame *frame, struct map *map,
					const struct unwind_abi *abi)
{
	struct dso *dso = map__dso(map);
	const struct elf_segment *segment;
	struct code_range function;
	struct unwind_rule rule;
	u64 vaddr;

	frame->rule_known = true;
	segment = elf_layout__at_offset(dso__layout(dso), frame->file_offset);
	if (!segment)
		return NULL;
	frame->in_code_segment = segment->executable;

	vaddr = frame->file_offset - segment->file_offset + segment->vaddr;
	function = frame__function(frame, vaddr);
	mutex_lock(dso__lock(dso));
	if (dso__unwind_rule(dso, abi, vaddr, &function, &rule))
		frame->rule = dso__keep_rule(dso, &rule);
	mutex_unlock(dso__lock(dso));
	return frame->rule;
}
