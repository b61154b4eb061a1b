// SPDX-License-Identifier: GPL-2.0
#include "report-json.h"

#include <inttypes.h>

#include "mend.h"
#include "resolve/json.h"
#include "sources.h"
#include "tally.h"

void fput_json_member(FILE *fp, const char *before, const char *name, const char *value)
{
	fprintf(fp, "%s\"%s\": ", before, name);
	if (value && *value)
		fput_json_string(fp, value);
	else
		fputs("null", fp);
}

static void fput_count(FILE *fp, const char *before, const char *name, u64 count)
{
	fprintf(fp, "%s\"%s\": %" PRIu64, before, name, count);
}

static void fput_object(FILE *fp, const struct tally_object *object)
{
	char id[SBUILD_ID_SIZE], fault[FAULT_STR_SIZE];
	const struct object_file *file;
	const char *paths[NR_SOURCES];
	size_t idx = 0;

	fput_json_member(fp, "{", "name", tally_object__name(object));
	fput_json_member(fp, ", ", "build_id",
			 object->is_dump ? NULL : dso__id_str(object->dso, id));
	fput_count(fp, ", ", "samples", object->samples);
	fput_count(fp, ", ", "named", object->named);
	fput_count(fp, ", ", "with_lines", object->with_lines);

	tally_object__sources(object, paths);
	for (int i = 0; i < NR_SOURCES; i++)
		fput_json_member(fp, i ? ", " : ", \"files\": {", source__str(i), paths[i]);

	fputs("}, \"faults\": [", fp);
	for (bool first = true; (file = tally_object__next_faulty(object, &idx)); first = false) {
		fput_json_member(fp, first ? "{" : ", {", "path", file->path);
		fput_json_member(fp, ", ", "verdict", object_file__verdict(file));
		fput_json_member(fp, ", ", "fault", object_file__fault_str(file, fault));
		fputc('}', fp);
	}
	fputs("]}", fp);
}

static void fput_loss(FILE *fp, const struct tally *tally, const struct loss *loss)
{
	static const char *const kinds[NR_LOSS_KINDS] = {
		[LOSS__NAME] = "name",
		[LOSS__CALLERS] = "callers",
		[LOSS__CALLER_NAME] = "caller-name",
		[LOSS__LINE] = "line",
	};
	char buf[MEND_SIZE];

	fput_json_member(fp, "{", "lost", kinds[loss->kind]);
	fput_json_member(fp, ", ", "cause", cause__id(loss->cause));
	fput_json_member(fp, ", ", "object", loss->place ? tally_object__name(loss->place) : NULL);
	fput_count(fp, ", ", "samples", loss->samples);
	fput_json_member(fp, ", ", "mend", loss__mend(loss, tally, buf));
	fputc('}', fp);
}

void tally__fprintf_json(const struct tally *tally, FILE *fp)
{
	fput_count(fp, "{\n  ", "samples", tally->samples);
	fput_count(fp, ",\n  ", "complete", tally->complete);
	fput_count(fp, ",\n  \"stacks\": {", "unwound", tally->stacks);
	fput_count(fp, ", ", "reach_root", tally->rooted);
	fput_count(fp, ", ", "needed_fallback", tally->guessed);

	fputs("},\n  \"objects\": [", fp);
	for (size_t i = 0; i < tally->nr_objects; i++) {
		fputs(i ? ",\n    " : "\n    ", fp);
		fput_object(fp, tally->objects[i]);
	}
	fputs("\n  ],\n  \"losses\": [", fp);
	for (size_t i = 0; i < tally->nr_losses; i++) {
		fputs(i ? ",\n    " : "\n    ", fp);
		fput_loss(fp, tally, tally->losses[i]);
	}
	fputs("\n  ]\n}\n", fp);
}
