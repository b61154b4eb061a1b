// SPDX-License-Identifier: GPL-2.0
#include "printed.h"

#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "frame.h"

#define RING_SIZE (1UL << 19)

/* New text overwrites the oldest. A position counts all the bytes before it, and is never 0. */
static char *ring;
static u64 head = RING_SIZE;

const struct printed *frame__printed(const struct frame *frame, u64 ip, unsigned int opts)
{
	const struct printed *printed;

	if (!frame->printed || head - frame->printed > RING_SIZE)
		return NULL;
	printed = (void *)ring + frame->printed % RING_SIZE;
	return printed->ip == ip && printed->opts == opts ? printed : NULL;
}

void frame__set_printed(struct frame *frame, u64 ip, unsigned int opts, const char *text,
			size_t len)
{
	size_t size = round_up(sizeof(struct printed) + len, sizeof(u64));
	struct printed *printed;

	ring = ring ?: malloc(RING_SIZE);
	if (!ring || size > RING_SIZE)
		return;
	if (head % RING_SIZE + size > RING_SIZE)
		head = round_up(head, RING_SIZE);

	printed = (void *)ring + head % RING_SIZE;
	*printed = (struct printed){ .ip = ip, .opts = opts, .len = len };
	memcpy(printed->text, text, len);
	frame->printed = head;
	head += size;
}
