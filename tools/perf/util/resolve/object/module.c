// SPDX-License-Identifier: GPL-2.0
/* See __layout_sections() in the kernel's kernel/module/main.c. */
#include "module.h"

#include <linux/kernel.h>
#include <linux/string.h>

#include "elf-file.h"
#include "elf-symbols.h"
#include "file.h"

/* The kernel makes at most one stub for each import, and a few for ftrace. */
#define MAX_STUB_SIZE 64
#define MAX_EXTRA_STUBS 64

/* The kernel gives these their size, so a file has only a stand-in for them. */
static bool is_placeholder(const char *name)
{
	return strstarts(name, ".plt") || !strcmp(name, ".got.plt") || !strcmp(name, ".stubs") ||
	       !strcmp(name, ".ftrace.tramp") || !strcmp(name, ".text.ftrace_trampoline");
}

/* A kernel that cannot unload modules discards their exit code too. */
static bool keeps_exit_code(const struct object_file *file)
{
	Elf_Data *info = elf__section_bytes(file->elf, ".modinfo");

	return !info || !memmem(info->d_buf, info->d_size, "vermagic=", strlen("vermagic=")) ||
	       memmem(info->d_buf, info->d_size, " mod_unload", strlen(" mod_unload"));
}

/* Is it in the memory that is freed once the module has started? ppc64 has no such memory. */
static bool is_discarded(const struct object_file *file, const char *name)
{
	if (strstarts(name, ".init"))
		return file->e_machine != EM_PPC64;
	return strstarts(name, ".exit") && !keeps_exit_code(file) && file->e_machine != EM_PPC64;
}

static u64 max_stubs_size(struct object_file *file)
{
	u64 nr = MAX_EXTRA_STUBS;
	struct elf_symbols table;
	GElf_Sym sym;
	u32 section;

	elf_symbols__init(&table, file, SHT_SYMTAB);
	for (u32 i = 0; i < table.nr; i++) {
		elf_symbols__get(&table, i, &sym, &section);
		nr += sym.st_shndx == SHN_UNDEF;
	}
	return nr * MAX_STUB_SIZE;
}

bool module__layout(struct object_file *file, struct elf_layout *layout)
{
	bool has_code = object_file__has(file, OBJECT_IMAGE), after_placeholder = false;
	u64 vaddr = 0, past_file;
	GElf_Shdr shdr;
	Elf_Scn *scn;

	elf__for_each_section(file->elf, scn, &shdr) {
		const char *name = elf__section_name(file->elf, &shdr);

		if (!(shdr.sh_flags & SHF_ALLOC) || !(shdr.sh_flags & SHF_EXECINSTR) ||
		    is_discarded(file, name))
			continue;
		/* On s390 the stubs come first, and perf starts the mapping at .text. */
		if (file->e_machine == EM_S390 && !layout->nr && strcmp(name, ".text"))
			continue;
		after_placeholder |= is_placeholder(name);
		if (is_placeholder(name) || !shdr.sh_size)
			continue;

		vaddr = roundup(vaddr, shdr.sh_addralign ?: 1);
		if (after_placeholder || elf_layout__add(layout, has_code ? shdr.sh_offset : vaddr,
							 vaddr, shdr.sh_size, 0, true)) {
			elf_layout__exit(layout);
			return false;
		}
		layout->segments[layout->nr - 1].section = name;
		vaddr += shdr.sh_size;
	}

	past_file = max_t(u64, file->size, vaddr);
	return !elf_layout__add(layout, past_file + vaddr, vaddr, 0, max_stubs_size(file), true);
}

u64 module__section_offset(const struct object_file *image, Elf *elf, Elf_Scn *scn)
{
	GElf_Shdr shdr;

	if (gelf_getshdr(scn, &shdr) &&
	    (shdr.sh_type != SHT_NOBITS ||
	     (image && image->elf &&
	      elf__section(image->elf, elf__section_name(elf, &shdr), &shdr))))
		return shdr.sh_offset;
	return (u64)elf_ndxscn(scn) << 32;
}
