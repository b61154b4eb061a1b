// SPDX-License-Identifier: GPL-2.0
#include "code.h"

#include <errno.h>
#include <linux/string.h>
#include <stdlib.h>

#include "object.h"
#include "util/symbol.h"

u8 *dso__copy_code(struct dso *dso, const struct symbol *sym)
{
	struct object_file *image = dso__file(dso, OBJECT_IMAGE);
	size_t size = symbol__size(sym);
	u8 *code = malloc(size);

	if (!code)
		return NULL;
	/* The first keeps no descriptor. The second serves kcore, which is no object file. */
	if (image && sym->start <= image->size && size <= image->size - sym->start)
		return memcpy(code, image->data + sym->start, size);
	if (dso__is_kcore(dso) &&
	    dso__data_read_offset(dso, dso__machine(dso), sym->start, code, size) == (ssize_t)size)
		return code;

	free(code);
	errno = ENOENT;
	return NULL;
}

const char *dso__code_name(struct dso *dso)
{
	struct object_file *file = dso__unstripped_file(dso);

	if (dso__has_files(dso))
		return file ? object_file__name(file) : NULL;
	return dso__long_name(dso);
}

void dso__put_code_name(struct dso *dso)
{
	object_file__put_name(dso__unstripped_file(dso));
}

const char *dso__module_section(struct dso *dso, u64 vaddr, u64 *section_vaddr)
{
	const struct elf_segment *segment = elf_layout__at_vaddr(dso__layout(dso), vaddr);

	if (!segment || !segment->section)
		return NULL;
	*section_vaddr = segment->vaddr;
	return segment->section;
}
