// SPDX-License-Identifier: GPL-2.0
/* How perf script and perf trace show an address and a stack. */
#include <linux/kernel.h>
#include <linux/time64.h>

#include "frame.h"
#include "print.h"
#include "text.h"
#include "util/addr_location.h"
#include "util/callchain.h"
#include "util/dso.h"
#include "util/evsel_fprintf.h"
#include "util/map.h"
#include "util/sample.h"
#include "util/srcline.h"
#include "util/strlist.h"
#include "util/symbol.h"

/* An address in its mapping's terms. Any field may be missing. */
struct place {
	struct map *map;
	const struct symbol *sym;
	u64 addr;
};

static void text__symbol(struct text *text, const struct place *place, unsigned int opts)
{
	const struct symbol *sym = place->sym;

	if (sym) {
		/* A length past 16 bits has wrapped. */
		text__mem(text, sym->name, sym->namelen);
		if (sym->name[sym->namelen])
			text__str(text, sym->name + sym->namelen);
		if (!(opts & EVSEL__PRINT_SYMOFFSET))
			return;
		text__str(text, "+0x");
		text__hex(text,
			  place->addr - sym->start -
				  (place->addr < sym->end || !place->map ? 0 :
									   map__start(place->map)),
			  /*padded=*/false);
	} else if (opts & EVSEL__PRINT_UNKNOWN_AS_ADDR) {
		text__str(text, place->addr ? "[0x" : "[");
		text__hex(text, place->addr, /*padded=*/false);
		text__char(text, ']');
	} else {
		text__str(text, "[unknown]");
	}
}

static void text__dso_name(struct text *text, const struct dso *dso, bool with_offset)
{
	size_t width = symbol_conf.pad_output_len_dso, len;
	const char *name = dso ? dso__name(dso) : "[unknown]";

	/* An offset is of use only with the name of a real file. */
	if (dso && dso__long_name(dso) &&
	    (symbol_conf.show_kernel_path ||
	     (with_offset && (name[0] == '[' || dso__is_kcore(dso)))))
		name = dso__long_name(dso);

	len = strlen(name);
	text__mem(text, name, width ? min(len, width - 1) : len);
	if (width)
		text__spaces(text, width - min(len, width - 1));
}

static void text__dso(struct text *text, const struct place *place, bool with_offset)
{
	const struct dso *dso = place->map ? map__dso(place->map) : NULL;

	with_offset = with_offset && dso && dso__is_object_file(dso);
	text__str(text, " (");
	text__dso_name(text, dso, with_offset);
	if (with_offset) {
		text__str(text, "+0x");
		text__hex(text, place->addr, /*padded=*/false);
	}
	text__char(text, ')');
}

/* @srcline: That of an inlined call, which the address alone does not give. Or NULL. */
static void text__srcline(struct text *text, const struct place *place, const char *srcline)
{
	struct frame *frame = !srcline && place->map ? map__frame(place->map, place->addr) : NULL;

	if (frame && frame__srcline(frame, place->map) != SRCLINE_UNKNOWN)
		srcline = frame__srcline(frame, place->map);
	if (srcline) {
		text__str(text, "\n  ");
		text__str(text, srcline);
	}
}

static void text__node(struct text *text, const struct callchain_cursor_node *node, bool is_cookie,
		       unsigned int opts)
{
	struct place place = { .map = node->ms.map, .sym = node->ms.sym };
	bool inlined = place.sym && symbol__inlined(place.sym);

	if (place.map)
		place.addr = map__map_ip(place.map, node->ip);

	if (opts & EVSEL__PRINT_IP) {
		text__char(text, opts & EVSEL__PRINT_ONELINE ? ' ' : '\t');
		text__hex(text, node->ip, /*padded=*/true);
	}
	if (opts & EVSEL__PRINT_SYM) {
		text__char(text, ' ');
		if (is_cookie)
			text__str(text, "(cookie)");
		else
			text__symbol(text, &place, opts);
	}
	if ((opts & EVSEL__PRINT_DSO) && !inlined)
		text__dso(text, &place, opts & EVSEL__PRINT_DSOFF);
	if (opts & EVSEL__PRINT_SRCLINE)
		text__srcline(text, &place, node->srcline);
	if (inlined)
		text__str(text, " (inlined)");
	if (!(opts & EVSEL__PRINT_ONELINE))
		text__char(text, '\n');
}

int sample__fprintf_callchain(struct perf_sample *sample, int left_alignment, unsigned int opts,
			      struct callchain_cursor *cursor, struct strlist *bt_stop_list,
			      FILE *fp)
{
	const struct callchain_cursor_node *node;
	bool first = true;
	struct text text;

	if (!cursor)
		return fprintf(fp, "<not enough memory for the callchain cursor>%s",
			       opts & EVSEL__PRINT_ONELINE ? "" : "\n");
	if (!sample->callchain)
		return 0;

	text__init(&text, fp);
	for (callchain_cursor_commit(cursor); (node = callchain_cursor_current(cursor));
	     callchain_cursor_advance(cursor)) {
		const struct symbol *sym = node->ms.sym;

		if ((opts & EVSEL__PRINT_SKIP_IGNORED) && sym && symbol__ignore(sym))
			continue;
		text__spaces(&text, left_alignment);
		if ((opts & EVSEL__PRINT_CALLCHAIN_ARROW) && !first)
			text__str(&text, " <-");
		first = false;

		text__node(&text, node,
			   sample->deferred_callchain && sample->deferred_cookie == node->ip, opts);
		if (bt_stop_list && sym && strlist__has_entry(bt_stop_list, sym->name))
			break;
	}
	return text__flush(&text);
}

int sample__fprintf_sym(struct perf_sample *sample, struct addr_location *al, int left_alignment,
			unsigned int opts, struct callchain_cursor *cursor,
			struct strlist *bt_stop_list, FILE *fp)
{
	struct place place = { .map = al->map, .sym = al->sym, .addr = al->addr };
	struct text text;

	if (cursor)
		return sample__fprintf_callchain(sample, left_alignment, opts, cursor, bt_stop_list,
						 fp);

	text__init(&text, fp);
	text__spaces(&text, left_alignment);
	if (opts & EVSEL__PRINT_IP)
		text__hex(&text, sample->ip, /*padded=*/true);
	if (opts & EVSEL__PRINT_SYM) {
		text__char(&text, ' ');
		text__symbol(&text, &place, opts);
	}
	if (opts & EVSEL__PRINT_DSO)
		text__dso(&text, &place, opts & EVSEL__PRINT_DSOFF);
	if (opts & EVSEL__PRINT_SRCLINE)
		text__srcline(&text, &place, NULL);
	return text__flush(&text);
}

size_t __symbol__fprintf_symname_offs(const struct symbol *sym, const struct addr_location *al,
				      bool unknown_as_addr, bool print_offsets, FILE *fp)
{
	struct place place = { .sym = sym };
	unsigned int opts = 0;
	struct text text;

	if (al) {
		place.map = al->map;
		place.addr = al->addr;
		opts |= unknown_as_addr ? EVSEL__PRINT_UNKNOWN_AS_ADDR : 0;
		opts |= print_offsets ? EVSEL__PRINT_SYMOFFSET : 0;
	}
	text__init(&text, fp);
	text__symbol(&text, &place, opts);
	return text__flush(&text);
}

size_t map__fprintf_dsoname(struct map *map, FILE *fp)
{
	struct text text;

	text__init(&text, fp);
	text__dso_name(&text, map ? map__dso(map) : NULL, /*with_offset=*/false);
	return text__flush(&text);
}

size_t map__fprintf_dsoname_dsoff(struct map *map, bool print_off, u64 addr, FILE *fp)
{
	struct place place = { .map = map, .addr = addr };
	struct text text;

	text__init(&text, fp);
	text__dso(&text, &place, print_off);
	return text__flush(&text);
}

int fput_column(FILE *fp, const char *str, int width, const char *suffix)
{
	struct text text;

	text__init(&text, fp);
	text__padded(&text, str, width);
	text__str(&text, suffix);
	return text__flush(&text);
}

int fput_number(FILE *fp, u64 value, int width)
{
	struct text text;

	text__init(&text, fp);
	text__decimal(&text, value, width, ' ');
	text__char(&text, ' ');
	return text__flush(&text);
}

int fput_time(FILE *fp, u64 time, bool nanosecs)
{
	u64 nsecs = time % NSEC_PER_SEC;
	struct text text;

	text__init(&text, fp);
	text__decimal(&text, time / NSEC_PER_SEC, 5, ' ');
	text__char(&text, '.');
	text__decimal(&text, nanosecs ? nsecs : nsecs / NSEC_PER_USEC, nanosecs ? 9 : 6, '0');
	text__str(&text, ": ");
	return text__flush(&text);
}
