// SPDX-License-Identifier: GPL-2.0
/*
 * kernel-recording ARCH file|pipe
 *
 * Write the recording of a kernel that these lines of input describe:
 *
 *   map START SIZE PGOFF BUILD_ID NAME     a BUILD_ID of "-" is none
 *   sample IP
 */
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

#include "recording.h"

static struct recording recording;

static int add_map(const char *line)
{
	struct {
		uint32_t pid, tid;
		uint64_t start, size, pgoff;
		uint8_t id_size, reserved[3], id[20];
		uint32_t prot, flags;
		char name[256];
	} map = { .pid = -1, .prot = PROT_READ | PROT_EXEC };
	uint16_t misc = PERF_RECORD_MISC_KERNEL;
	char id[2 * sizeof(map.id) + 1] = "";

	if (sscanf(line, "map %" SCNx64 " %" SCNx64 " %" SCNx64 " %40s %255[^\n]", &map.start,
		   &map.size, &map.pgoff, id, map.name) != 5)
		return -1;
	while (id[0] != '-' && sscanf(id + 2 * map.id_size, "%2hhx", &map.id[map.id_size]) == 1)
		map.id_size++;
	if (map.id_size)
		misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
	recording__add(&recording, PERF_RECORD_MMAP2, misc, &map, sizeof(map));
	return 0;
}

static int add_sample(const char *line)
{
	struct {
		uint64_t ip;
		uint32_t pid, tid;
		uint64_t nr, context, frame;
	} sample = { 0, TASK_ID, TASK_ID, 2, PERF_CONTEXT_KERNEL };

	if (sscanf(line, "sample %" SCNx64, &sample.ip) != 1)
		return -1;
	sample.frame = sample.ip;
	recording__add(&recording, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, &sample,
		       sizeof(sample));
	return 0;
}

int main(int argc, char **argv)
{
	char line[512];

	if (argc != 3)
		return 1;
	recording__init(&recording, argv[1]);
	recording.attr.sample_type |= PERF_SAMPLE_CALLCHAIN;

	while (fgets(line, sizeof(line), stdin)) {
		if (add_map(line) && add_sample(line)) {
			fprintf(stderr, "Not a map or a sample: %s", line);
			return 1;
		}
	}

	if (!strcmp(argv[2], "pipe"))
		recording__write_pipe(&recording, STDOUT_FILENO);
	else
		recording__write_file(&recording, STDOUT_FILENO);
	return 0;
}
