// SPDX-License-Identifier: GPL-2.0
/*
 * sample-text FILE VADDR FILE_OFFSET SIZE COUNT SEED
 *
 * Write a piped recording of COUNT samples at random addresses in that part of
 * FILE. Each ip equals its vaddr, which is also the sample's period.
 */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PERF_RECORD_HEADER_ATTR 64
#define PID 1

#define HEADER(type, record) { type, PERF_RECORD_MISC_USER, sizeof(record) }

int main(int argc, char **argv)
{
	struct {
		char magic[8];
		__u64 size;
	} start = { .size = sizeof(start) };
	struct {
		struct perf_event_header header;
		struct perf_event_attr attr;
	} event = { HEADER(PERF_RECORD_HEADER_ATTR, event) };
	struct {
		struct perf_event_header header;
		__u32 pid, tid;
		__u64 vaddr, size, file_offset;
		char path[1024];
	} map = { HEADER(PERF_RECORD_MMAP, map), PID, PID };
	struct {
		struct perf_event_header header;
		__u64 ip;
		__u32 pid, tid;
		__u64 period, nr, context, frame;
	} sample = { HEADER(PERF_RECORD_SAMPLE, sample), 0, PID, PID, 0, 2, PERF_CONTEXT_USER };

	if (argc != 7)
		return 1;

	memcpy(start.magic, "PERFILE2", sizeof(start.magic));
	fwrite(&start, sizeof(start), 1, stdout);

	event.attr.type = PERF_TYPE_SOFTWARE;
	event.attr.size = sizeof(event.attr);
	event.attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD |
				 PERF_SAMPLE_CALLCHAIN;
	fwrite(&event, sizeof(event), 1, stdout);

	snprintf(map.path, sizeof(map.path), "%s", argv[1]);
	map.vaddr = strtoull(argv[2], NULL, 0);
	map.file_offset = strtoull(argv[3], NULL, 0);
	map.size = strtoull(argv[4], NULL, 0);
	fwrite(&map, sizeof(map), 1, stdout);

	srand48(atol(argv[6]));
	for (long count = atol(argv[5]); count > 0; count--) {
		sample.ip = map.vaddr + lrand48() % map.size;
		sample.frame = sample.ip;
		sample.period = sample.ip;
		fwrite(&sample, sizeof(sample), 1, stdout);
	}
	return 0;
}
