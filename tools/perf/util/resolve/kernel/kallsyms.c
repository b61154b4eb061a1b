// SPDX-License-Identifier: GPL-2.0
#include "kallsyms.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/refcount.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <string.h>
#include <symbol/kallsyms.h>
#include <unistd.h>

#include "resolve/object/module-map.h"
#include "resolve/object/symbol-index.h"
#include "resolve/text-file.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/symbol.h"

/* The last symbol of the kernel or a module ends within this. Modules start on a multiple. */
#define SMALLEST_PAGE 4096
#define SMALLEST_FUNCTION 16

/**
 * struct kallsyms - One file.
 * @text: The file, rewritten in place so that each symbol is just its type, its name and
 *        a terminator, then its "[module]", if any, and a terminator.
 * @symbols: By address. A value is the offset of the name in @text, and IN_MODULE.
 *           They go when the reader is done: each dso has a copy of its share.
 */
struct kallsyms {
	refcount_t refcnt;
	char *text;
	size_t size;
	struct ranges symbols;
};

#define IN_MODULE TEXT_FILE__MAX_SIZE

/* No name starts the file, so in a module's share this value can stand for its stubs. */
#define STUBS 0

static const char *name_of(const struct kallsyms *kallsyms, const struct range *range)
{
	return kallsyms->text + (range->value & ~IN_MODULE);
}

static char type_of(const struct kallsyms *kallsyms, const struct range *range)
{
	return name_of(kallsyms, range)[-1];
}

static const char *module_of(const struct kallsyms *kallsyms, const struct range *range)
{
	const char *name = name_of(kallsyms, range);

	return range->value & IN_MODULE ? name + strlen(name) + 1 : "";
}

static bool same_module(const struct kallsyms *kallsyms, const struct range *a,
			const struct range *b)
{
	return !((a->value | b->value) & IN_MODULE) ||
	       !strcmp(module_of(kallsyms, a), module_of(kallsyms, b));
}

/* On parisc, the _text that anchors the kernel is of type 'A'. */
static bool is_listed(char type, const char *name)
{
	type = toupper(type);
	if (type == 'A')
		return !strcmp(name, "_text");
	return (type == 'T' || type == 'W' || type == 'D' || type == 'B') &&
	       !is_ignored_kernel_symbol(name) && !is_livepatch_symbol(name);
}

/* Return: its offset. It moves down over what has been read. */
static u32 keep_string(struct kallsyms *kallsyms, const char *str)
{
	size_t offset = kallsyms->size, size = strlen(str) + 1;

	memmove(kallsyms->text + offset, str, size);
	kallsyms->size += size;
	return offset;
}

static int add_line(struct kallsyms *kallsyms, char *line)
{
	char *name, *module, *end;
	u32 value;
	u64 addr;

	if (!text__read_hex(&line, &addr) || !line[0] || !text__is_blank(line[1]))
		return 0;
	for (name = line + 1; text__is_blank(*name);)
		name++;

	end = name + strlen(name);
	module = end[-1] == ']' ? strrchr(name, '[') : NULL;
	if (module && module > name && text__is_blank(module[-1])) {
		for (end = module - 1; text__is_blank(end[-1]);)
			end--;
		*end = '\0';
	} else {
		module = NULL;
	}

	if (!is_listed(line[0], name))
		return 0;
	kallsyms->text[kallsyms->size++] = line[0];
	value = keep_string(kallsyms, name);
	if (module)
		keep_string(kallsyms, module);
	return ranges__add(&kallsyms->symbols, addr, addr, value | (module ? IN_MODULE : 0));
}

/* A symbol reaches to the next, but not across the gap after its module. Aliases get no size. */
static void set_ends(struct kallsyms *kallsyms)
{
	struct range *range = kallsyms->symbols.entries;
	struct range *last = range + kallsyms->symbols.nr - 1;

	for (; range < last; range++) {
		range->end = range[1].start;
		if (!same_module(kallsyms, range, range + 1))
			range->end = min_t(u64, range->end,
					   round_up(range->start + SMALLEST_PAGE, SMALLEST_PAGE));
	}
	last->end = roundup(last->start, SMALLEST_PAGE) + SMALLEST_PAGE;
}

static int parse(struct kallsyms *kallsyms, size_t size)
{
	struct ranges *symbols = &kallsyms->symbols;
	char *pos = kallsyms->text, *line;
	int err = 0;

	while (!err && (line = text_file__next_line(&pos, kallsyms->text + size)))
		err = add_line(kallsyms, line);
	err = err ?: ranges__sort(symbols);
	if (err)
		return err;
	if (!symbols->nr)
		return -ENODATA;
	if (!symbols->entries[symbols->nr - 1].start)
		return -ENOKEY;
	kallsyms->text = realloc(kallsyms->text, kallsyms->size) ?: kallsyms->text;
	set_ends(kallsyms);
	return 0;
}

static void complain(const char *path, int err)
{
	const char *cause = strerror(err);

	if (err == ENOKEY)
		cause = "all its addresses are 0. Copy it as root, or with kernel.kptr_restrict=0";
	else if (err == ENODATA)
		cause = "it has no line of the form ADDRESS TYPE NAME";

	if (symbol_conf.kallsyms_name && !strcmp(path, symbol_conf.kallsyms_name))
		pr_warning("%s: %s.\n", path, cause);
	else
		pr_debug("%s: %s.\n", path, cause);
}

struct kallsyms *kallsyms__read(const char *path)
{
	struct kallsyms *kallsyms = zalloc(sizeof(*kallsyms));
	int fd = open(path, O_RDONLY | O_CLOEXEC), err = errno;
	size_t size;

	if (kallsyms) {
		refcount_set(&kallsyms->refcnt, 1);
		kallsyms->text = fd < 0 ? NULL : text_file__read(fd, &size);
		err = kallsyms->text ? -parse(kallsyms, size) : errno;
	}
	if (fd >= 0)
		close(fd);
	if (kallsyms && !err)
		return kallsyms;

	complain(path, err);
	kallsyms__put(kallsyms);
	return NULL;
}

static void put_text(struct kallsyms *kallsyms)
{
	if (!refcount_dec_and_test(&kallsyms->refcnt))
		return;
	free(kallsyms->text);
	free(kallsyms);
}

void kallsyms__put(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	ranges__exit(&kallsyms->symbols);
	put_text(kallsyms);
}

#define kallsyms__for_each(kallsyms, range)       \
	for (range = (kallsyms)->symbols.entries; \
	     range < (kallsyms)->symbols.entries + (kallsyms)->symbols.nr; range++)

bool kallsyms__address(const struct kallsyms *kallsyms, const char *name, u64 *addr)
{
	const struct range *range;

	kallsyms__for_each(kallsyms, range) {
		if (!(range->value & IN_MODULE) && !strcmp(name_of(kallsyms, range), name)) {
			*addr = range->start;
			return true;
		}
	}
	return false;
}

bool kallsyms__has_module(const struct kallsyms *kallsyms, const char *module)
{
	const struct range *range;

	kallsyms__for_each(kallsyms, range) {
		if (!strcmp(module_of(kallsyms, range), module))
			return true;
	}
	return false;
}

/* One dso's share of a file. */
struct share {
	struct symbol_index index;
	struct kallsyms *kallsyms;
};

static struct symbol *new_symbol(const struct kallsyms *kallsyms, const struct range *range)
{
	char type = type_of(kallsyms, range);

	return symbol__new(range->start, range->end - range->start, kallsyms2elf_binding(type),
			   kallsyms2elf_type(type), name_of(kallsyms, range));
}

static struct symbol *share__make(struct symbol_index *index, struct dso *dso,
				  const struct range *range)
{
	if (range->value == STUBS)
		return dso__new_module_stubs(dso, range->start, range->end - range->start);
	return new_symbol(container_of(index, struct share, index)->kallsyms, range);
}

static void share__delete(struct symbol_index *index)
{
	struct share *share = container_of(index, struct share, index);

	put_text(share->kallsyms);
	free(share);
}

/* Give @dso the symbols in @ranges, which is left empty. */
static int give(struct kallsyms *kallsyms, struct dso *dso, struct ranges *ranges)
{
	struct share *share = zalloc(sizeof(*share));

	if (!share || ranges__sort(ranges)) {
		free(share);
		ranges__exit(ranges);
		return -ENOMEM;
	}
	refcount_inc(&kallsyms->refcnt);
	share->kallsyms = kallsyms;
	share->index.make = share__make;
	share->index.delete = share__delete;
	share->index.ranges = *ranges;
	memset(ranges, 0, sizeof(*ranges));
	return dso__set_symbol_index(dso, &share->index);
}

static int add_moved(struct ranges *ranges, const struct range *range, u64 down)
{
	return ranges__add(ranges, range->start - down, range->end - down, range->value);
}

static int load_core(struct kallsyms *kallsyms, struct map *map, u64 delta)
{
	bool after_module = false;
	const struct range *range;
	struct ranges core = {};

	kallsyms__for_each(kallsyms, range) {
		bool is_outside = range->start - delta - map__start(map) >= map__size(map);

		/* A stray symbol among the modules would stretch the kernel's map over them. */
		after_module = (range->value & IN_MODULE) || (after_module && is_outside);
		/* The copies of the entry trampoline have maps that refer to the original. */
		if (after_module || (is_outside && is_entry_trampoline(name_of(kallsyms, range))))
			continue;
		if (add_moved(&core, range, delta))
			break;
	}
	return give(kallsyms, map__dso(map), &core);
}

struct module_search {
	struct kallsyms *kallsyms;
	/* The modules' symbols, by module and then by address. */
	struct range *symbols;
	size_t nr;
	bool (*is_wanted)(struct dso *module);
	int nr_loaded;
};

static int by_module(const void *a, const void *b, void *kallsyms)
{
	const struct range *left = a, *right = b;

	return strcmp(module_of(kallsyms, left), module_of(kallsyms, right))	   ?:
		       (left->start > right->start) - (left->start < right->start) ?:
		       (left->value > right->value) - (left->value < right->value);
}

static size_t first_of_module(const struct module_search *search, const char *module)
{
	size_t low = 0, high = search->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(module_of(search->kallsyms, &search->symbols[middle]), module) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/*
 * Nothing says where a module's last function ends, and its stubs begin. If that
 * function only runs as the module is loaded or removed, a sample is far more
 * likely to be in the stubs, so it keeps just the size of the smallest function.
 */
static void add_stubs(const struct kallsyms *kallsyms, struct ranges *ranges, struct map *map)
{
	u64 start, end = map__pgoff(map) + map__size(map);
	struct range *range, *last = NULL;

	for (range = ranges->entries; range < ranges->entries + ranges->nr; range++) {
		if (range->start < end && kallsyms__is_function(type_of(kallsyms, range)))
			last = range;
	}
	if (!last)
		return;

	start = roundup(last->start + SMALLEST_PAGE, SMALLEST_PAGE);
	start = min(start, last->end);
	for (range = ranges->entries; range < ranges->entries + ranges->nr; range++) {
		const char *name = name_of(kallsyms, range);

		if (range->start > last->start)
			end = min(end, range->start);
		else if (range->start == last->start &&
			 (!strcmp(name, "cleanup_module") || !strcmp(name, "init_module")))
			start = min(start, last->start + SMALLEST_FUNCTION);
	}
	last->end = start;
	if (start < end)
		ranges__add(ranges, start, end, STUBS);
}

static int load_module(struct map *map, void *data)
{
	struct module_search *search = data;
	struct kallsyms *kallsyms = search->kallsyms;
	struct dso *dso = map__dso(map);
	size_t first = first_of_module(search, dso__short_name(dso)), end = first;
	struct ranges ranges = {};
	u64 base = 0;

	if (!dso__is_kmod(dso) || dso__has_symbols(dso) ||
	    (search->is_wanted && !search->is_wanted(dso)))
		return 0;
	for (; end < search->nr &&
	       !strcmp(module_of(kallsyms, &search->symbols[end]), dso__short_name(dso));
	     end++) {
		const struct range *range = &search->symbols[end];

		/* After a reboot or a reload, the module lies some whole pages away. */
		if (!base && kallsyms__is_function(type_of(kallsyms, range)))
			base = round_down(range->start, SMALLEST_PAGE) +
			       map__start(map) % SMALLEST_PAGE;
	}
	for (size_t i = first; i < end; i++) {
		if (search->symbols[i].start >= base)
			add_moved(&ranges, &search->symbols[i], base - map__pgoff(map));
	}
	if (map__has_stubs_after_text(map))
		add_stubs(kallsyms, &ranges, map);
	search->nr_loaded += max(give(kallsyms, dso, &ranges), 0);
	return 0;
}

int kallsyms__load_modules(struct kallsyms *kallsyms, struct maps *kmaps,
			   bool (*is_wanted)(struct dso *module))
{
	struct module_search search = { .kallsyms = kallsyms, .is_wanted = is_wanted };
	struct ranges modules = {};
	const struct range *range;

	if (!symbol_conf.use_modules)
		return 0;
	kallsyms__for_each(kallsyms, range) {
		if (range->value & IN_MODULE)
			add_moved(&modules, range, 0);
	}
	if (!modules.nr)
		return 0;

	search.symbols = modules.entries;
	search.nr = modules.nr;
	qsort_r(search.symbols, search.nr, sizeof(*search.symbols), by_module, kallsyms);
	maps__for_each_map(kmaps, load_module, &search);
	ranges__exit(&modules);
	return search.nr_loaded;
}

/* Nothing else is known of the default guest, so no file will be found for its modules. */
static bool mark_loaded(struct dso *module)
{
	dso__set_loaded(module);
	return true;
}

int kallsyms__load(struct kallsyms *kallsyms, struct map *map, u64 delta)
{
	struct machine *machine = maps__machine(map__kmaps(map));
	int nr = load_core(kallsyms, map, delta);

	if (nr < 0 || machine->modules_await_kallsyms)
		return nr;
	return nr + kallsyms__load_modules(kallsyms, map__kmaps(map),
					   machine__is_default_guest(machine) ? mark_loaded : NULL);
}

int kallsyms__load_for_kcore(struct kallsyms *kallsyms, struct maps *kmaps, struct dso *dso)
{
	struct ranges ranges = {};
	struct map *map = NULL;
	struct range *range;

	kallsyms__for_each(kallsyms, range) {
		struct range moved = *range;

		if (!map || range->start - map__start(map) >= map__size(map)) {
			map__put(map);
			map = maps__find(kmaps, range->start);
		}
		/* A BPF program keeps its own map, and has its symbol from its own event. */
		if (!map || !RC_CHK_EQUAL(map__dso(map), dso))
			continue;
		moved.end = min(moved.end, map__end(map));
		if (add_moved(&ranges, &moved, map__start(map) - map__pgoff(map)))
			break;
	}
	map__put(map);
	dso__set_adjust_symbols(dso, true);
	return give(kallsyms, dso, &ranges);
}

bool dso__find_kallsyms_address(struct dso *dso, const char *const *names, size_t nr, u64 *addr)
{
	struct symbol_index *index = dso__resolved(dso)->symbol_index;
	const struct kallsyms *kallsyms;

	if (!index || index->make != share__make)
		return false;
	kallsyms = container_of(index, struct share, index)->kallsyms;

	for (u32 i = 0; i < index->ranges.nr; i++) {
		const struct range *range = &index->ranges.entries[i];
		const char *name = name_of(kallsyms, range);

		for (size_t j = 0; j < nr && isupper(name[-1]); j++) {
			if (name[1] == names[j][1] && !strcmp(name, names[j])) {
				*addr = range->start;
				return true;
			}
		}
	}
	return false;
}
