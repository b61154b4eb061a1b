// SPDX-License-Identifier: GPL-2.0
#include "elf-symbols.h"

#include <linux/kernel.h>
#include <string.h>

#include "elf-file.h"
#include "elf-repair.h"
#include "file.h"

static bool elf_symbols__set(struct elf_symbols *table, Elf_Data *entries, const char *names,
			     size_t names_size)
{
	const char *last = names ? memrchr(names, '\0', names_size) : NULL;

	if (!entries || !entries->d_buf || entries->d_type != ELF_T_SYM || !last ||
	    elf_bytes__are_wiped(entries->d_buf, entries->d_size) ||
	    elf_bytes__are_wiped(names, names_size)) {
		object_file__blame(table->file, OBJECT_FAULT__BAD_SYMBOLS);
		return false;
	}
	table->entries = entries;
	table->names = names;
	table->names_size = last + 1 - names;
	/* The class fixes the size of an entry, whatever sh_entsize says. */
	table->nr = entries->d_size / gelf_fsize(table->file->elf, ELF_T_SYM, 1, EV_CURRENT);
	return true;
}

/* The bytes of any other section would pass for names too. */
static Elf_Scn *find_names(struct object_file *file, Elf_Scn *symbols)
{
	GElf_Shdr table, shdr;
	Elf_Scn *scn;

	if (!gelf_getshdr(symbols, &table))
		return NULL;
	scn = elf_getscn(file->elf, table.sh_link);
	if (gelf_getshdr(scn, &shdr) && shdr.sh_type == SHT_STRTAB)
		return scn;

	object_file__blame(file, OBJECT_FAULT__BAD_SYMBOLS);
	return elf__section(file->elf, table.sh_type == SHT_DYNSYM ? ".dynstr" : ".strtab", &shdr);
}

bool elf_symbols__from_section(struct elf_symbols *table, struct object_file *file, Elf_Scn *scn)
{
	Elf_Data *names = elf_rawdata(find_names(file, scn), NULL);
	GElf_Shdr shdr;
	Elf_Scn *other;

	*table = (struct elf_symbols){ .file = file };
	elf__for_each_section(file->elf, other, &shdr) {
		if (shdr.sh_type == SHT_SYMTAB_SHNDX && shdr.sh_link == elf_ndxscn(scn))
			table->xindex = elf_getdata(other, NULL);
	}
	return elf_symbols__set(table, elf_getdata(scn, NULL), names ? names->d_buf : NULL,
				names ? names->d_size : 0);
}

static u64 dynamic_value(Elf_Data *dynamic, GElf_Sxword tag)
{
	GElf_Dyn dyn;

	for (int i = 0; gelf_getdyn(dynamic, i, &dyn) && dyn.d_tag != DT_NULL; i++) {
		if (dyn.d_tag == tag)
			return dyn.d_un.d_val;
	}
	return 0;
}

static bool read_word(const struct object_file *file, u64 vaddr, u32 *word)
{
	u64 size;
	const u8 *bytes = object_file__bytes(file, vaddr, &size);

	if (!bytes || size < sizeof(*word))
		return false;
	*word = read_uint(bytes, sizeof(*word), file->big_endian);
	return true;
}

/* DT_GNU_HASH has no count. The last symbol ends the chain that starts last. */
static u32 count_by_gnu_hash(const struct object_file *file, u64 table)
{
	u32 nr_buckets, first, nr_bloom, word, last = 0;
	u64 buckets, chains;

	if (!read_word(file, table, &nr_buckets) || !read_word(file, table + 4, &first) ||
	    !read_word(file, table + 8, &nr_bloom))
		return 0;
	buckets = table + 16 + (u64)nr_bloom * (file->is_64_bit ? 8 : 4);
	chains = buckets + (u64)nr_buckets * 4;

	for (u64 bucket = buckets; bucket < chains && read_word(file, bucket, &word); bucket += 4)
		last = max(last, word);
	if (last < first)
		return first;
	while (read_word(file, chains + (u64)(last - first) * 4, &word) && !(word & 1))
		last++;
	return last + 1;
}

static u32 count_dynamic_symbols(const struct object_file *file, Elf_Data *dynamic)
{
	u64 gnu_hash = dynamic_value(dynamic, DT_GNU_HASH);
	u64 hash = dynamic_value(dynamic, DT_HASH);
	/* DT_HASH's second word is the count. Its words are 64 bits wide on s390x alone. */
	u64 count_offset = file->e_machine == EM_S390 && file->is_64_bit ? 12 : 4;
	u32 nr;

	if (gnu_hash)
		return count_by_gnu_hash(file, gnu_hash);
	return hash && read_word(file, hash + count_offset, &nr) ? nr : 0;
}

static bool from_dynamic_segment(struct elf_symbols *table, struct object_file *file)
{
	u64 entries_size, names_size, size;
	const u8 *entries, *names;
	Elf_Data *dynamic;
	GElf_Phdr phdr;

	if (!elf__segment(file->elf, PT_DYNAMIC, &phdr))
		return false;
	dynamic = elf_getdata_rawchunk(file->elf, phdr.p_offset, phdr.p_filesz, ELF_T_DYN);
	entries = object_file__bytes(file, dynamic_value(dynamic, DT_SYMTAB), &entries_size);
	names = object_file__bytes(file, dynamic_value(dynamic, DT_STRTAB), &names_size);
	size = gelf_fsize(file->elf, ELF_T_SYM, count_dynamic_symbols(file, dynamic), EV_CURRENT);
	if (!entries || !names || !size || size > entries_size)
		return false;

	return elf_symbols__set(table,
				elf_getdata_rawchunk(file->elf, entries - file->data, size,
						     ELF_T_SYM),
				(const char *)names,
				min(names_size, dynamic_value(dynamic, DT_STRSZ)));
}

bool elf_symbols__init(struct elf_symbols *table, struct object_file *file, GElf_Word type)
{
	GElf_Shdr shdr;
	Elf_Scn *scn;

	*table = (struct elf_symbols){ .file = file };
	if (!file || !file->elf)
		return false;

	elf__for_each_section(file->elf, scn, &shdr) {
		if (shdr.sh_type != type)
			continue;
		if (elf_symbols__from_section(table, file, scn))
			return true;
		break;
	}
	return type == SHT_DYNSYM && object_file__has(file, OBJECT_IMAGE) &&
	       from_dynamic_segment(table, file);
}

const char *elf_symbols__get(const struct elf_symbols *table, u32 idx, GElf_Sym *sym, u32 *section)
{
	Elf32_Word xindex = 0;

	*section = 0;
	if (!gelf_getsymshndx(table->entries, table->xindex, idx, sym, &xindex)) {
		if (idx && table->entries)
			object_file__blame(table->file, OBJECT_FAULT__BAD_SYMBOLS);
		memset(sym, 0, sizeof(*sym));
		return "";
	}

	if (sym->st_shndx == SHN_XINDEX)
		*section = xindex;
	else if (sym->st_shndx < SHN_LORESERVE)
		*section = sym->st_shndx;

	if (sym->st_name < table->names_size)
		return table->names + sym->st_name;
	object_file__blame(table->file, OBJECT_FAULT__BAD_SYMBOLS);
	sym->st_name = 0;
	return "";
}

/* These mark where code of one instruction set, or data, begins. They name nothing. */
static bool is_mapping_symbol(const char *name, u16 e_machine)
{
	if (e_machine != EM_ARM && e_machine != EM_AARCH64 && e_machine != EM_RISCV)
		return false;
	/* RISC-V objects keep the assembler's own labels, for the linker to relax by. */
	if (e_machine == EM_RISCV && name[0] == '.' && name[1] == 'L')
		return true;
	if (name[0] != '$' || !name[1])
		return false;
	/* RISC-V appends the names of ISA extensions. */
	if (e_machine == EM_RISCV)
		return strchr("dx", name[1]);
	return strchr("adtx", name[1]) && (!name[2] || name[2] == '.');
}

bool elf_sym__is_wanted(const GElf_Sym *sym, const char *name, u16 e_machine)
{
	int visibility = GELF_ST_VISIBILITY(sym->st_other);

	/* Not name[0]: that would read every page of the names. */
	if (!sym->st_name || is_mapping_symbol(name, e_machine))
		return false;

	switch (GELF_ST_TYPE(sym->st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
	case STT_OBJECT:
		return true;
	case STT_NOTYPE:
		return visibility != STV_HIDDEN && visibility != STV_INTERNAL;
	default:
		return false;
	}
}

bool elf_section__takes_labels(const char *name)
{
	return strstr(name, "text") || strstr(name, "data");
}

u64 elf_sym__code_address(const GElf_Sym *sym, u16 e_machine, const struct object_file *image,
			  const GElf_Shdr *opd)
{
	u64 in_opd = sym->st_value - opd->sh_addr;
	int type = GELF_ST_TYPE(sym->st_info);

	if (e_machine == EM_ARM && (type == STT_FUNC || type == STT_GNU_IFUNC))
		return sym->st_value & ~1ULL;

	if (e_machine == EM_PPC64 && in_opd < opd->sh_size && opd->sh_offset < image->size &&
	    in_opd + sizeof(u64) <= image->size - opd->sh_offset)
		return read_uint(image->data + opd->sh_offset + in_opd, sizeof(u64),
				 image->big_endian);
	return sym->st_value;
}
