// SPDX-License-Identifier: GPL-2.0
#include "backing.h"

#include <linux/kernel.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "object.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/namespaces.h"
#include "zip.h"

/* A mapping of @dso from @file_offset at [@start, @end), cut to what @cover spans. */
static struct map *new_map(const struct map *cover, struct dso *dso, u64 start, u64 end,
			   u64 file_offset)
{
	u64 from = max(start, map__start(cover)), to = min(end, map__end(cover));
	struct map *map = from < to ? map__new2(from, dso) : NULL;

	if (map) {
		map__set_end(map, to);
		map__set_pgoff(map, file_offset + (from - start));
		RC_CHK_ACCESS(map)->prot = map__prot(cover);
		map__set_examined(map);
	}
	return map;
}

static bool maps_segment(const struct map *map, const struct elf_segment *segment)
{
	return !segment->zero_filled && map__pgoff(map) < segment->file_offset + segment->size &&
	       segment->file_offset < map__pgoff(map) + map__size(map);
}

static u64 bias_by_segment(const struct map *map, const struct elf_segment *segment)
{
	return map__dso_unmap_ip(map, segment->file_offset) - segment->vaddr;
}

bool map__load_bias(const struct map *map, u64 *bias)
{
	const struct elf_layout *layout = dso__layout(map__dso(map));

	/* lld starts a segment in the page where the last one ended, so offsets alone won't do. */
	for (size_t i = 0; i < layout->nr; i++) {
		const struct elf_segment *segment = &layout->segments[i];

		if (maps_segment(map, segment) &&
		    segment->executable == !!(map__prot(map) & PROT_EXEC)) {
			*bias = bias_by_segment(map, segment);
			return true;
		}
	}
	return false;
}

/* A mapping of @dso's @segment in place of @anon. */
static struct map *new_segment_map(const struct map *anon, struct dso *dso,
				   const struct elf_segment *segment, u64 bias)
{
	u64 start = segment->vaddr + bias;

	return new_map(anon, dso, start, start + segment->size, segment->file_offset);
}

/* The whole pages of .bss directly follow the last page of its file. */
static struct map *find_bss(struct maps *maps, const struct map *anon)
{
	struct map *data = maps__find(maps, map__start(anon) - 1), *bss = NULL;
	const struct elf_layout *layout;

	if (data && !map__is_anonymous(data)) {
		layout = dso__layout(map__dso(data));
		for (size_t i = 1; i < layout->nr && !bss; i++) {
			const struct elf_segment *segment = &layout->segments[i];

			if (segment->zero_filled && maps_segment(data, segment - 1))
				bss = new_segment_map(anon, map__dso(data), segment,
						      bias_by_segment(data, segment - 1));
		}
	}
	map__put(data);
	return bss;
}

/*
 * Unmapping is not recorded, so anonymous code where a library was may be a
 * JIT's. A process never unloads its own program, though.
 */
static struct map *find_moved_text(struct maps *maps, const struct map *anon)
{
	const struct map *program = maps__program(maps);
	struct object_file *image;
	struct map *text = NULL;
	u64 bias;

	image = program ? dso__local_file(map__dso(program), OBJECT_IMAGE) : NULL;
	if (!image || !image->is_program || !map__load_bias(program, &bias))
		return NULL;

	for (size_t i = 0; i < image->layout.nr && !text; i++) {
		const struct elf_segment *segment = &image->layout.segments[i];

		if (segment->executable && !segment->zero_filled)
			text = new_segment_map(anon, map__dso(program), segment, bias);
	}
	return text;
}

static struct map *find_zip_member(struct maps *maps, const struct map *map, u64 ip)
{
	struct dso *archive = map__dso(map), *dso;
	struct zip_member member;
	struct object_file *file;
	struct map *inner;
	char *name;
	u64 start;

	file = dso__has_build_id(archive) ? NULL : dso__local_file(archive, OBJECT_IMAGE);
	if (!file || file->elf || !zip__member_at(file, map__map_ip(map, ip), &member) ||
	    asprintf(&name, "%s" ZIP_SEPARATOR "%.*s", dso__long_name(archive),
		     (int)member.name_len, member.name) < 0)
		return NULL;

	dso = machine__findnew_dso_id(maps__machine(maps), name, dso__id(archive));
	free(name);
	if (!dso)
		return NULL;
	mutex_lock(dso__lock(dso));
	dso__set_nsinfo(dso, nsinfo__get(dso__nsinfo(archive)));
	mutex_unlock(dso__lock(dso));

	start = map__unmap_ip(map, member.offset);
	inner = new_map(map, dso, start, start + member.size, 0);
	dso__put(dso);
	return inner;
}

static struct map *find_backing(struct maps *maps, struct map *map, u64 ip)
{
	if (dso__kernel(map__dso(map)))
		return NULL;
	if (!map__is_anonymous(map))
		return map__prot(map) & PROT_EXEC ? find_zip_member(maps, map, ip) : NULL;
	return map__prot(map) & PROT_EXEC ? find_moved_text(maps, map) : find_bss(maps, map);
}

struct map *maps__find_backed(struct maps *maps, u64 ip)
{
	struct map *map = maps__find(maps, ip), *backing;

	if (!map || map__examined(map))
		return map;

	backing = find_backing(maps, map, ip);
	if (!backing || maps__fixup_overlap_and_insert(maps, backing)) {
		map__put(backing);
		map__set_examined(map);
		return map;
	}

	/* What is left of the old mapping on either side may hide more. */
	map__put(backing);
	map__put(map);
	return maps__find_backed(maps, ip);
}
