// SPDX-License-Identifier: GPL-2.0
#include "load.h"

#include <elf.h>
#include <errno.h>
#include <linux/kernel.h>

#include "elf-index.h"
#include "object.h"
#include "symbol-index.h"
#include "util/map.h"
#include "util/symbol.h"

static int load_foreign(struct dso *dso __maybe_unused, struct object_file *file __maybe_unused)
{
#ifdef HAVE_LIBBFD_SUPPORT
	return dso__load_bfd_symbols(dso, file->path);
#else
	*dso__load_errno(dso) = DSO_LOAD_ERRNO__INVALID_ELF;
	return 0;
#endif
}

/* The end, as a file offset, of the last code that the file has bytes for. */
static u64 text_end(const struct elf_layout *layout)
{
	u64 end = 0;

	for (size_t i = 0; i < layout->nr; i++) {
		const struct elf_segment *segment = &layout->segments[i];

		if (segment->executable && !segment->zero_filled)
			end = max(end, segment->file_offset + segment->size);
	}
	return end;
}

int dso__load_files(struct dso *dso, struct map *map)
{
	struct object_file *image = dso__file(dso, OBJECT_IMAGE);
	struct object_file *symbols = dso__file(dso, OBJECT_SYMBOLS);
	struct object_file *source = symbols ?: image;

	if (!source) {
		*dso__load_errno(dso) = object_file__load_errno(dso__candidate(dso, 0));
		return -1;
	}
	if (image && !dso__has_build_id(dso))
		dso__set_build_id(dso, &image->build_id);
	dso__set_binary_type(dso, (image ?: symbols)->origin);
	if (!source->elf)
		return load_foreign(dso, source);

	dso__infer_layout(dso, map);
	if (dso__is_kmod(dso)) {
		/* Then what kallsyms gave the module is all there is, and must stay. */
		if (!symbols || !dso__layout(dso)->nr)
			return -1;
		dso__free_symbol_index(dso);
		symbols__delete(dso__symbols(dso));
		map__set_mapping_type(map, MAPPING_TYPE__MODULE);
	} else {
		dso__set_symtab_type(dso, source->origin);
	}

	dso__describe_file(dso, source);
	dso__set_text_end(dso, text_end(dso__layout(dso)));
	return dso__index_elf_symbols(dso, symbols, image);
}

void dso__describe_file(struct dso *dso, const struct object_file *file)
{
	dso__set_is_64_bit(dso, file->is_64_bit);
	dso__swap_init(dso, file->big_endian ? ELFDATA2MSB : ELFDATA2LSB);
	dso__set_rel(dso, file->e_type == ET_REL);
	dso__set_adjust_symbols(dso, true);
}
