// SPDX-License-Identifier: GPL-2.0
#include "address.h"

#include <inttypes.h>
#include <linux/kernel.h>

#include "cause.h"
#include "report-json.h"
#include "resolve/frames/frame.h"
#include "resolve/jit/process.h"
#include "resolve/object/object.h"
#include "screen.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"
#include "util/thread.h"
#ifdef HAVE_LIBDW_SUPPORT
#include "resolve/frames/unwinder.h"
#include "resolve/unwind/abi.h"
#endif

/* The steps from an ip to all that is known of it, as rows or as JSON members. */
struct trail {
	FILE *fp;
	bool json;
	bool begun;
};

static void __printf(3, 4) trail__step(struct trail *trail, const char *name, const char *fmt, ...)
{
	va_list args;
	char *value;

	va_start(args, fmt);
	if (vasprintf(&value, fmt, args) < 0)
		value = NULL;
	va_end(args);

	if (trail->json) {
		fput_json_member(trail->fp, trail->begun ? ",\n  " : "{\n  ", name, value);
	} else {
		fprintf(trail->fp, "%-13s", name);
		fput_printable(trail->fp, value ?: "");
		fputc('\n', trail->fp);
	}
	trail->begun = true;
	free(value);
}

/* In JSON the step is null, and its cause is a member of its own. */
static void trail__lost(struct trail *trail, const char *name, enum cause cause)
{
	char member[32];

	if (!trail->json) {
		trail__step(trail, name, "none: %s", cause__str(cause));
		return;
	}
	scnprintf(member, sizeof(member), "%s_cause", name);
	fput_json_member(trail->fp, ",\n  ", name, NULL);
	fput_json_member(trail->fp, ",\n  ", member, cause__id(cause));
}

static void follow_lines(struct trail *trail, struct map *map, struct frame *frame)
{
	struct inline_node *inlines = frame__inlines(frame, map);
	struct inline_list *call;
	unsigned int line, depth = 0;
	char *file =
		get_srcline_split(map__dso(map), map__rip_2objdump(map, frame->file_offset), &line);

	if (file)
		trail__step(trail, "line", "%s:%u", file, line);
	else
		trail__lost(trail, "line", dso__line_cause(map__dso(map)));
	free(file);

	if (!inlines || list_is_singular(&inlines->val))
		return;
	list_for_each_entry(call, &inlines->val, list) {
		char name[32];

		scnprintf(name, sizeof(name), "frame_%u", depth++);
		trail__step(trail, name, "%s%s at %s", call->symbol->name,
			    symbol__inlined(call->symbol) ? " (inlined)" : "",
			    call->srcline ?: "??");
	}
}

static void follow_rule(struct trail *trail __maybe_unused, struct thread *thread __maybe_unused,
			struct map *map __maybe_unused, struct frame *frame __maybe_unused)
{
#ifdef HAVE_LIBDW_SUPPORT
	const struct object_file *image = dso__file(map__dso(map), OBJECT_IMAGE);
	const struct unwind_abi *abi = thread__unwind_abi(thread, !image || image->is_64_bit);
	const struct unwind_rule *rule = abi ? frame__rule(frame, map, abi) : NULL;
	const struct unwind_outcome outcome = {
		.end = image ? UNWIND_END__NO_RULE : UNWIND_END__NO_OBJECT,
		.dso = map__dso(map),
	};
	char text[1024];

	if (!rule) {
		trail__lost(trail, "unwind_rule", unwind_outcome__cause(&outcome));
		return;
	}
	unwind_rule__scnprintf(rule, abi->e_machine, text, sizeof(text));
	trail__step(trail, "unwind_rule", "%s", text);
	trail__step(trail, "rule_source", "%s", rule_source__str(rule->source));
#endif
}

void address__explain(struct thread *thread, struct map *map, u64 ip, bool json, FILE *fp)
{
	struct trail trail = { .fp = fp, .json = json };
	struct dso *dso = map__dso(map);
	struct frame *frame = map__frame(map, map__map_ip(map, ip));
	enum cause cause;
	u64 vaddr;

	trail__step(&trail, "address", "%#" PRIx64, ip);
	trail__step(&trail, "process", "%s %d", thread__comm_str(thread), thread__pid(thread));
	trail__step(&trail, "mapping", "%#" PRIx64 "-%#" PRIx64 " from offset 0x%" PRIx64,
		    map__start(map), map__end(map), map__pgoff(map));
	trail__step(&trail, "object", "%s", dso__long_name(dso));

	if (frame && dso__has_files(dso))
		trail__step(&trail, "file_offset", "%#" PRIx64, frame->file_offset);
	if (frame && elf_layout__vaddr(dso__layout(dso), frame->file_offset, &vaddr))
		trail__step(&trail, "vaddr", "%#" PRIx64, vaddr);

	if (frame && frame->sym) {
		trail__step(&trail, "symbol", "%s+0x%" PRIx64, frame->sym->name,
			    frame->file_offset - frame->sym->start);
	} else {
		cause = dso__name_cause(dso, maps__jitdump(thread__maps(thread), 0));
		trail__lost(&trail, "symbol", cause);
	}
	if (frame)
		follow_lines(&trail, map, frame);
	if (frame && !dso__kernel(dso))
		follow_rule(&trail, thread, map, frame);
	if (json)
		fputs("\n}\n", fp);
}
