// SPDX-License-Identifier: GPL-2.0
/* How perf script and perf trace show an address and a stack. */
#include <linux/kernel.h>
#include <linux/time64.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "calls.h"
#include "print.h"
#include "printed.h"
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

/* A stack on its way out. @ip and @is_cookie are those of the node in hand. */
struct printer {
	struct text text;
	unsigned int opts;
	int left_alignment;
	struct strlist *stop_list;
	bool started;
	u64 ip;
	bool is_cookie;
};

/* Return: 1 if the stack is to stop here. */
static int print_call(struct map_symbol *ms, const char *srcline, void *arg)
{
	struct printer *printer = arg;
	struct text *text = &printer->text;
	unsigned int opts = printer->opts;
	struct place place = { .map = ms->map, .sym = ms->sym };
	bool inlined = place.sym && symbol__inlined(place.sym);

	if ((opts & EVSEL__PRINT_SKIP_IGNORED) && place.sym && symbol__ignore(place.sym))
		return 0;
	if (place.map)
		place.addr = map__map_ip(place.map, printer->ip);

	text__spaces(text, printer->left_alignment);
	if ((opts & EVSEL__PRINT_CALLCHAIN_ARROW) && printer->started)
		text__str(text, " <-");
	printer->started = true;

	if (opts & EVSEL__PRINT_IP) {
		text__char(text, opts & EVSEL__PRINT_ONELINE ? ' ' : '\t');
		text__hex(text, printer->ip, /*padded=*/true);
	}
	if (opts & EVSEL__PRINT_SYM) {
		text__char(text, ' ');
		if (printer->is_cookie)
			text__str(text, "(cookie)");
		else
			text__symbol(text, &place, opts);
	}
	if ((opts & EVSEL__PRINT_DSO) && !inlined)
		text__dso(text, &place, opts & EVSEL__PRINT_DSOFF);
	if (opts & EVSEL__PRINT_SRCLINE)
		text__srcline(text, &place, srcline);
	if (inlined)
		text__str(text, " (inlined)");
	if (!(opts & EVSEL__PRINT_ONELINE))
		text__char(text, '\n');
	return printer->stop_list && place.sym &&
	       strlist__has_entry(printer->stop_list, place.sym->name);
}

/* Print all the calls at @node, if possible by copying what they gave the last time. */
static int print_folded(struct printer *printer, struct callchain_cursor_node *node)
{
	struct text *text = &printer->text;
	size_t start = text->len, flushed = text->flushed;
	struct frame *frame = node->frame;
	const struct printed *printed;

	if (!frame || frame->sym != node->ms.sym || printer->is_cookie || printer->stop_list ||
	    printer->left_alignment || (printer->opts & EVSEL__PRINT_CALLCHAIN_ARROW))
		return map_symbol__walk_calls(&node->ms, node->ip, frame, print_call, printer);

	printed = frame__printed(frame, node->ip, printer->opts);
	if (printed) {
		text__mem(text, printed->text, printed->len);
		return 0;
	}
	map_symbol__walk_calls(&node->ms, node->ip, frame, print_call, printer);
	if (text->flushed == flushed && text->len >= start)
		frame__set_printed(frame, node->ip, printer->opts, text->buf + start,
				   text->len - start);
	return 0;
}

int sample__fprintf_callchain(struct perf_sample *sample, int left_alignment, unsigned int opts,
			      struct callchain_cursor *cursor, struct strlist *bt_stop_list,
			      FILE *fp)
{
	struct callchain_cursor_node *node;
	struct printer printer;

	if (!cursor)
		return fprintf(fp, "<not enough memory for the callchain cursor>%s",
			       opts & EVSEL__PRINT_ONELINE ? "" : "\n");
	if (!sample->callchain)
		return 0;

	text__init(&printer.text, fp);
	printer.opts = opts;
	printer.left_alignment = left_alignment;
	printer.stop_list = bt_stop_list;
	printer.started = false;
	for (callchain_cursor_commit(cursor); (node = callchain_cursor_current(cursor));
	     callchain_cursor_advance(cursor)) {
		printer.ip = node->ip;
		printer.is_cookie = sample->deferred_callchain &&
				    sample->deferred_cookie == node->ip;
		if (cursor->folded ? print_folded(&printer, node) :
				     print_call(&node->ms, node->srcline, &printer))
			break;
	}
	return text__flush(&printer.text);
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

void stdout__prepare_for_stacks(bool is_only_user, bool is_awaited)
{
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	static char buffer[64 * 1024];

	if (is_only_user) {
		__fsetlocking(stdout, FSETLOCKING_BYCALLER);
		if (cursor)
			cursor->folded = true;
	}
	if (!is_awaited && !isatty(STDOUT_FILENO)) {
		fflush(stdout);
		setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	}
}
