// SPDX-License-Identifier: GPL-2.0
#include "ppc64.h"

#include <elf.h>
#include <string.h>

#include "object.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/symbol.h"

/* kallsyms has no st_other. The kernel's functions set up their TOC in two instructions. */
#define KERNEL_LOCAL_ENTRY_OFFSET 8

/* 1 or 2, or 0 if @dso is not for ppc64. */
static int abi_version(struct dso *dso)
{
	const struct object_file *file = dso__local_file(dso, OBJECT_IMAGE);
	struct machine *machine = dso__machine(dso);
	struct perf_env *env = machine ? machine->env : NULL;
	bool big_endian;

	if (file) {
		if (file->e_machine != EM_PPC64)
			return 0;
		if (file->e_flags & EF_PPC64_ABI)
			return file->e_flags & EF_PPC64_ABI;
		big_endian = file->big_endian;
	} else {
		if (perf_env__e_machine(env, /*e_flags=*/NULL) != EM_PPC64)
			return 0;
		big_endian = env && env->arch ? strcmp(env->arch, "ppc64le") != 0 :
						__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
	}
	return big_endian ? 1 : 2;
}

const char *dso__plain_symbol_name(struct dso *dso, const char *name)
{
	return name[0] == '.' && abi_version(dso) == 1 ? name + 1 : name;
}

bool dso__has_local_entries(struct dso *dso)
{
	return abi_version(dso) == 2;
}

u64 dso__local_entry_offset(struct dso *dso, const struct symbol *sym)
{
	if (!dso__has_local_entries(dso))
		return 0;
	if (dso__symtab_type(dso) == DSO_BINARY_TYPE__KALLSYMS)
		return KERNEL_LOCAL_ENTRY_OFFSET;
	return PPC64_LOCAL_ENTRY_OFFSET(sym->arch_sym);
}
