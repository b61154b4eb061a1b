// SPDX-License-Identifier: GPL-2.0
#include "screen.h"

#include <inttypes.h>
#include <linux/kernel.h>
#include <string.h>

#include "mend.h"
#include "sources.h"
#include "tally.h"
#include "util/util.h"

#define COLUMNS 80
#define ROWS 23
#define INDENT 8

/**
 * struct screen - Output, or with no @fp a trial that only counts its rows.
 * @all: Nothing is cut to fit.
 */
struct screen {
	FILE *fp;
	bool all;
	int rows;
};

void fput_printable(FILE *fp, const char *str)
{
	for (; *str; str++)
		fputc((u8)*str < ' ' || *str == 0x7f ? '?' : *str, fp);
}

static void __printf(2, 3) screen__row(struct screen *screen, const char *fmt, ...)
{
	char row[PATH_MAX + COLUMNS];
	va_list args;

	screen->rows++;
	if (!screen->fp)
		return;
	va_start(args, fmt);
	vsnprintf(row, sizeof(row), fmt, args);
	va_end(args);
	fput_printable(screen->fp, row);
	fputc('\n', screen->fp);
}

/* A row of @before, @path and @after. The path loses its start if the row is too long. */
static void screen__path(struct screen *screen, const char *before, const char *path,
			 const char *after)
{
	long room = COLUMNS - (long)strlen(before) - (long)strlen(after), len = strlen(path);
	bool cut = !screen->all && len > room && room > 3;

	if (cut) {
		/* Not in the middle of a UTF-8 character. */
		for (path += len - room + 3; (*path & 0xc0) == 0x80;)
			path++;
	}
	screen__row(screen, "%s%s%s%s", before, cut ? "..." : "", path, after);
}

static void screen__paragraph(struct screen *screen, const char *text)
{
	while (*text) {
		size_t len = strcspn(text, " "), next;

		while (text[len] &&
		       (next = len + 1 + strcspn(text + len + 1, " ")) <= COLUMNS - INDENT)
			len = next;
		screen__row(screen, "%*s%.*s", INDENT, "", (int)len, text);
		text += len + !!text[len];
	}
}

/* Never 100% or 0% unless it is exactly that. */
static double share(u64 part, u64 whole)
{
	double percent = percent_of(part, whole);

	return part && part != whole ? min(max(percent, 0.1), 99.9) : percent;
}

static void show_sources(struct screen *screen, const struct tally_object *object)
{
	const char *paths[NR_SOURCES];

	tally_object__sources(object, paths);
	for (int i = 0; i < NR_SOURCES; i++) {
		const char *path = paths[i];
		char label[COLUMNS];
		int len = 0;

		for (int j = i; path && j < NR_SOURCES; j++) {
			if (!paths[j] || strcmp(paths[j], path))
				continue;
			len += scnprintf(label + len, sizeof(label) - len, "%*s%s",
					 len ? 2 : INDENT + 2, len ? ", " : "", source__str(j));
			paths[j] = NULL;
		}
		if (!path)
			continue;
		scnprintf(label + len, sizeof(label) - len, ": ");
		screen__path(screen, label,
			     strcmp(path, tally_object__name(object)) ? path : "itself", "");
	}
}

static void show_object(struct screen *screen, const struct tally *tally,
			const struct tally_object *object)
{
	char before[COLUMNS], after[FAULT_STR_SIZE + 2], fault[FAULT_STR_SIZE];
	const struct object_file *file;
	size_t idx = 0;

	if (object->samples)
		scnprintf(before, sizeof(before), "%6.1f%% %6.1f%% %6.1f%%  ",
			  share(object->samples, tally->samples),
			  share(object->named, object->samples),
			  share(object->with_lines, object->samples));
	else
		scnprintf(before, sizeof(before), "%-25s", "as a caller");
	screen__path(screen, before, tally_object__name(object), "");
	show_sources(screen, object);

	while ((file = tally_object__next_faulty(object, &idx))) {
		scnprintf(before, sizeof(before), "%*s%s: ", INDENT + 2, "",
			  object_file__verdict(file));
		scnprintf(after, sizeof(after), ": %s", object_file__fault_str(file, fault));
		screen__path(screen, before, file->path, after);
	}
}

static bool same_step(const struct loss *a, const struct loss *b)
{
	return a->place == b->place && a->cause == b->cause;
}

static void show_loss(struct screen *screen, const struct tally *tally, size_t idx)
{
	static const char *const lost[NR_LOSS_KINDS] = {
		[LOSS__NAME] = "no name",
		[LOSS__CALLERS] = "stack cut",
		[LOSS__CALLER_NAME] = "nameless caller",
		[LOSS__LINE] = "no line",
	};
	const struct loss *loss = tally->losses[idx];
	char before[COLUMNS], after[COLUMNS], buf[MEND_SIZE];
	const char *mend = loss__mend(loss, tally, buf);

	scnprintf(before, sizeof(before), "%6.1f%% %s%s", share(loss->samples, tally->samples),
		  lost[loss->kind], loss->place ? " in " : "");
	scnprintf(after, sizeof(after), ": %s", cause__str(loss->cause));
	screen__path(screen, before,
		     loss->place ? perf_basename(tally_object__name(loss->place)) : "", after);

	for (size_t i = 0; !screen->all && i < idx; i++) {
		if (same_step(tally->losses[i], loss))
			return;
	}
	if (mend)
		screen__paragraph(screen, mend);
}

/* Show the first @nr_objects and @nr_losses. */
static void show(struct screen *screen, const struct tally *tally, size_t nr_objects,
		 size_t nr_losses)
{
	screen__row(screen, "%" PRIu64 " samples, %.1f%% with a name%s.", tally->samples,
		    share(tally->complete, tally->samples),
		    tally->stacks ? " and all their callers" : "");
	if (tally->stacks)
		screen__row(screen,
			    "%" PRIu64
			    " stacks unwound: %.1f%% reach their root, %.1f%% needed a fallback.",
			    tally->stacks, share(tally->rooted, tally->stacks),
			    share(tally->guessed, tally->stacks));

	screen__row(screen, "%s", "");
	screen__row(screen, "Samples   Named   Lines  Object");
	for (size_t i = 0; i < nr_objects; i++)
		show_object(screen, tally, tally->objects[i]);

	if (nr_losses) {
		screen__row(screen, "%s", "");
		screen__row(screen, "Samples Loss, and what mends it");
	}
	for (size_t i = 0; i < nr_losses; i++)
		show_loss(screen, tally, i);

	if (nr_objects < tally->nr_objects || nr_losses < tally->nr_losses)
		screen__row(screen, "Not shown: %zu of %zu objects, %zu of %zu losses. Add --all.",
			    tally->nr_objects - nr_objects, tally->nr_objects,
			    tally->nr_losses - nr_losses, tally->nr_losses);
}

static bool fits(const struct tally *tally, size_t nr_objects, size_t nr_losses)
{
	struct screen trial = {};

	show(&trial, tally, nr_objects, nr_losses);
	return trial.rows <= ROWS;
}

void tally__fprintf(const struct tally *tally, bool all, FILE *fp)
{
	size_t nr_objects = all ? tally->nr_objects : min_t(size_t, tally->nr_objects, 1);
	size_t nr_losses = all ? tally->nr_losses : min_t(size_t, tally->nr_losses, 1);
	struct screen screen = { .fp = fp, .all = all };
	bool grew = !all;

	/* The two lists take turns to grow. */
	while (grew) {
		grew = false;
		if (nr_losses < tally->nr_losses && fits(tally, nr_objects, nr_losses + 1)) {
			nr_losses++;
			grew = true;
		}
		if (nr_objects < tally->nr_objects && fits(tally, nr_objects + 1, nr_losses)) {
			nr_objects++;
			grew = true;
		}
	}
	show(&screen, tally, nr_objects, nr_losses);
}
