// SPDX-License-Identifier: GPL-2.0
#include "fde.h"

#include "elf-file.h"
#include "file.h"

/* The fields of an FDE, with the 32-bit relative address that assemblers write. */
enum { FDE_LENGTH, FDE_CIE, FDE_CODE, FDE_CODE_SIZE, FDE_NR_FIELDS };

static u32 field(const struct object_file *file, const u8 *fde, int idx)
{
	return read_uint(fde + idx * sizeof(u32), sizeof(u32), file->big_endian);
}

/* An FDE of another form gets a wrong range here, but libunwind decodes it and checks. */
static void read_fdes(struct object_file *file, const GElf_Shdr *shdr)
{
	const u8 *section = file->data + shdr->sh_offset;
	u64 pos = 0;

	while (pos + FDE_NR_FIELDS * sizeof(u32) <= shdr->sh_size) {
		const u8 *fde = section + pos;
		u64 code = shdr->sh_addr + pos + FDE_CODE * sizeof(u32) +
			   (s32)field(file, fde, FDE_CODE);

		if (field(file, fde, FDE_LENGTH) && field(file, fde, FDE_CIE) &&
		    ranges__add(&file->fdes, code, code + field(file, fde, FDE_CODE_SIZE), pos))
			break;
		pos += sizeof(u32) + field(file, fde, FDE_LENGTH);
	}
	ranges__finish(&file->fdes);
	file->eh_frame_vaddr = shdr->sh_addr;
}

bool object_file__fde_row(struct object_file *file, u64 vaddr, u64 *base, struct fde_row *row)
{
	const struct range *range;
	GElf_Shdr shdr;

	if (!file->eh_frame_vaddr && file->elf && elf__section(file->elf, ".eh_frame", &shdr) &&
	    object_file__holds(file, shdr.sh_offset, shdr.sh_size) && shdr.sh_addr)
		read_fdes(file, &shdr);

	range = ranges__find(&file->fdes, vaddr);
	if (!range)
		return false;
	*base = file->eh_frame_vaddr;
	*row = (struct fde_row){ .code = range->start - *base, .fde = range->value };
	return true;
}
