/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ELF_FILE_H
#define __PERF_RESOLVE_ELF_FILE_H

#include <linux/compiler.h>
#include <linux/types.h>
#include <stdbool.h>

struct build_id;
struct object_file;

#ifdef HAVE_LIBELF_SUPPORT
#include <gelf.h>

/* Fill in what the ELF headers say. Return: false if @file is not ELF at all. */
bool elf_file__init(struct object_file *file);
void elf_file__exit(struct object_file *file);

/* The ELF file inside @file's .gnu_debugdata (MiniDebugInfo), or NULL. */
struct object_file *elf_file__open_debugdata(const struct object_file *file);

/* The vaddr of .eh_frame_hdr, by program header or else by section. */
bool elf_file__eh_frame_hdr(const struct object_file *file, u64 *vaddr);

#define elf__for_each_section(elf, scn, shdr) \
	for (scn = NULL; (scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, shdr);)

/* A section's name, or "" if that is damaged. */
const char *elf__section_name(Elf *elf, const GElf_Shdr *shdr);

/* The first section of that name with bytes in the file, or NULL. @shdr is set. */
Elf_Scn *elf__section(Elf *elf, const char *name, GElf_Shdr *shdr);

/* The index of the loaded section that holds @vaddr, or 0. */
size_t elf__section_at(Elf *elf, u64 vaddr);

/* The bytes of section @name as they lie in the file, or NULL. */
Elf_Data *elf__section_bytes(Elf *elf, const char *name);

/* Make libdw overlook a section. Only our private copy of the file changes. */
void elf__hide_section(Elf *elf, const char *name);

/* No loader could load it: it is one piece of code, as perf inject writes for a JIT. */
bool elf_file__is_fragment(const struct object_file *file);

/* The first program header of type @p_type. */
bool elf__segment(Elf *elf, GElf_Word p_type, GElf_Phdr *phdr);

/* The GNU build id, from any note section or, without sections, any note segment. */
bool elf__build_id(Elf *elf, struct build_id *bid);

#else

static inline bool elf_file__init(struct object_file *file __maybe_unused)
{
	return false;
}

static inline void elf_file__exit(struct object_file *file __maybe_unused)
{
}

static inline struct object_file *
elf_file__open_debugdata(const struct object_file *file __maybe_unused)
{
	return NULL;
}

#endif /* HAVE_LIBELF_SUPPORT */
#endif /* __PERF_RESOLVE_ELF_FILE_H */
