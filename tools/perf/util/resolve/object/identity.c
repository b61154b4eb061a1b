// SPDX-License-Identifier: GPL-2.0
/* Is this file the one that was recorded? */
#include <elf.h>
#include <linux/kernel.h>
#include <linux/string.h>
#ifdef HAVE_ZLIB_SUPPORT
#include <zlib.h>
#endif

#include "object.h"
#include "search.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/symbol_conf.h"

enum object_fault object_file__check_build_id(const struct object_file *file,
					      const struct build_id *bid)
{
	const struct build_id *longer = bid->size > file->build_id.size ? bid : &file->build_id;
	size_t common = min(bid->size, file->build_id.size);

	if (!build_id__is_defined(&file->build_id))
		return file->elf || file->fault ? OBJECT_FAULT__NO_BUILD_ID : OBJECT_FAULT__NOT_ELF;

	/* Older recordings pad a short id with zeros. */
	if (memcmp(bid->data, file->build_id.data, common) ||
	    memchr_inv(longer->data + common, 0, longer->size - common))
		return OBJECT_FAULT__BUILD_ID;
	return OBJECT_FAULT__NONE;
}

u16 e_machine__family(u16 e_machine)
{
	switch (e_machine) {
	case EM_386:
		return EM_X86_64;
	case EM_ARM:
		return EM_AARCH64;
	case EM_PPC:
		return EM_PPC64;
	case EM_SPARC:
	case EM_SPARC32PLUS:
		return EM_SPARCV9;
	default:
		return e_machine;
	}
}

static bool could_have_run(const struct object_search *search, const struct object_file *file)
{
	struct machine *machine = dso__machine(search->dso);
	u16 recorded;

	if (!file->elf || !machine || !machine->env || !machine->env->arch)
		return true;
	recorded = perf_env__e_machine(machine->env, /*e_flags=*/NULL);
	return recorded == EM_NONE ||
	       e_machine__family(recorded) == e_machine__family(file->e_machine);
}

static bool has_crc(const struct object_file *file __maybe_unused, u32 crc __maybe_unused)
{
#ifdef HAVE_ZLIB_SUPPORT
	return crc32_z(0, file->data, file->size) == crc;
#else
	return false;
#endif
}

/* Stripping keeps the addresses of the code, and a rebuild seldom does. */
static bool has_same_code(const struct object_file *image, const struct object_file *debug)
{
	if (image->e_entry != debug->e_entry)
		return false;

	for (size_t i = 0; i < image->layout.nr; i++) {
		const struct elf_segment *code = &image->layout.segments[i];
		u64 last = code->vaddr + code->size - 1;
		const struct elf_segment *other = elf_layout__at_vaddr(&debug->layout, last);

		if (code->executable && !code->zero_filled &&
		    (!other || other->vaddr + other->size - 1 != last))
			return false;
	}
	return true;
}

enum object_fault object_search__check(const struct object_search *search,
				       const struct object_file *file, enum dso_binary_type origin)
{
	const struct object_file *image = search->image;

	if (dso__kernel(search->dso) && symbol_conf.ignore_vmlinux_buildid)
		return OBJECT_FAULT__NONE;
	if (build_id__is_defined(&search->build_id))
		return object_file__check_build_id(file, &search->build_id);
	if (!could_have_run(search, file))
		return OBJECT_FAULT__ARCHITECTURE;
	if (!image || !image->elf || !file->elf)
		return OBJECT_FAULT__NONE;

	if (origin == DSO_BINARY_TYPE__DEBUGLINK)
		return has_crc(file, image->debuglink_crc) ? OBJECT_FAULT__NONE : OBJECT_FAULT__CRC;
	return has_same_code(image, file) ? OBJECT_FAULT__NONE : OBJECT_FAULT__NO_BUILD_ID;
}
