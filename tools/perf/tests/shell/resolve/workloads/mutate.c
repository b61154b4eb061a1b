// SPDX-License-Identifier: GPL-2.0
/* mutate SEED FROM TO: write a damaged copy of a small file. A seed always does the same damage. */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint8_t bytes[1 << 20];
static size_t size;
static unsigned short state[3];

static size_t below(size_t limit)
{
	return erand48(state) * limit;
}

/* Where @width bytes fit. Headers are at the two ends of a file, so those get more than a share. */
static size_t any_place(size_t width)
{
	size_t room = size - width + 1;
	size_t place = below(4) ? below(room) : below(room / 8);

	place = below(2) ? place : room - 1 - place;
	return place - place % width;
}

/* A count, a size or an offset gets a value at the edge of some range. */
static void set_field(void)
{
	size_t width = 1 << below(4), place = any_place(width);
	uint64_t sign = 1ULL << (8 * width - 1);
	const uint64_t edges[] = { 0, 1, -1, -8, sign, sign - 1, size, size - 1, below(size) };
	uint64_t value = edges[below(sizeof(edges) / sizeof(*edges))];

	for (size_t i = 0; i < width; i++)
		bytes[place + i] = value >> 8 * i;
}

static void damage(void)
{
	size_t width = 8 << below(4), place = any_place(width);

	switch (below(8)) {
	case 0:
		memset(bytes + place, below(2) ? 0 : 0xff, width);
		break;
	case 1:
		memmove(bytes + place, bytes + any_place(width), width);
		break;
	case 2:
	case 3:
		place = any_place(1);
		bytes[place] ^= 1 << below(8);
		break;
	default:
		set_field();
	}
}

int main(int argc, char **argv)
{
	unsigned int seed;
	FILE *file;

	if (argc != 4)
		errx(2, "usage: mutate SEED FROM TO");
	seed = strtoul(argv[1], NULL, 0) * 2654435761U;
	state[1] = seed;
	state[2] = seed >> 16;

	file = fopen(argv[2], "r");
	size = file ? fread(bytes, 1, sizeof(bytes), file) : 0;
	if (size < 64 || size == sizeof(bytes))
		errx(1, "%s: expected a file of 64 bytes to 1 MiB", argv[2]);

	for (size_t left = 1 << below(5); left; left--)
		damage();
	if (!below(16))
		size = any_place(1);

	file = fopen(argv[3], "w");
	if (!file || fwrite(bytes, 1, size, file) != size || fclose(file))
		err(1, "%s", argv[3]);
	return 0;
}
