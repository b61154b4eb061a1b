/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a recording without perf_event_open(), in this program's byte order. */
#ifndef RECORDING_H
#define RECORDING_H

#include <linux/perf_event.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RECORDING_MAGIC 0x32454c4946524550ULL
#define RECORD_HEADER_ATTR 64
#define RECORD_HEADER_FEATURE 80
#define HEADER_ARCH 6

#define TASK_ID 1000

/* @size bytes of events are in @events. A sample has its ip and tid first. */
struct recording {
	struct perf_event_attr attr;
	struct {
		uint32_t size;
		char name[12];
	} arch;
	size_t size;
	char events[1 << 23];
};

static inline void recording__init(struct recording *recording, const char *arch)
{
	recording->attr.type = PERF_TYPE_SOFTWARE;
	recording->attr.size = sizeof(recording->attr);
	recording->attr.sample_period = 1;
	recording->attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID;
	recording->arch.size = sizeof(recording->arch.name);
	strncpy(recording->arch.name, arch, sizeof(recording->arch.name) - 1);
}

/* @size must be a multiple of 8. */
static inline void recording__add(struct recording *recording, uint32_t type, uint16_t misc,
				  const void *body, size_t size)
{
	struct perf_event_header header = { type, misc, sizeof(header) + size };

	if (recording->size + header.size > sizeof(recording->events))
		abort();
	memcpy(recording->events + recording->size, &header, sizeof(header));
	memcpy(recording->events + recording->size + sizeof(header), body, size);
	recording->size += header.size;
}

static inline void recording__add_mmap(struct recording *recording, uint16_t misc, uint64_t start,
				       uint64_t size, uint64_t pgoff, const char *name)
{
	uint32_t pid = misc == PERF_RECORD_MISC_KERNEL ? -1 : TASK_ID;
	struct {
		uint32_t pid, tid;
		uint64_t start, size, pgoff;
		char name[256];
	} body = { pid, pid, start, size, pgoff };

	strncpy(body.name, name, sizeof(body.name) - 1);
	recording__add(recording, PERF_RECORD_MMAP, misc, &body, sizeof(body));
}

static inline void write_all(int fd, const void *data, size_t size)
{
	if (write(fd, data, size) != (ssize_t)size)
		abort();
}

static inline void recording__write_pipe(const struct recording *recording, int fd)
{
	uint64_t header[2] = { RECORDING_MAGIC, sizeof(header) }, feature = HEADER_ARCH;
	struct perf_event_header attr = { RECORD_HEADER_ATTR, 0,
					  sizeof(attr) + sizeof(recording->attr) };
	struct perf_event_header arch = {
		RECORD_HEADER_FEATURE, 0, sizeof(arch) + sizeof(feature) + sizeof(recording->arch)
	};

	write_all(fd, header, sizeof(header));
	write_all(fd, &attr, sizeof(attr));
	write_all(fd, &recording->attr, sizeof(recording->attr));
	write_all(fd, &arch, sizeof(arch));
	write_all(fd, &feature, sizeof(feature));
	write_all(fd, &recording->arch, sizeof(recording->arch));
	write_all(fd, recording->events, recording->size);
}

static inline void recording__write_file(const struct recording *recording, int fd)
{
	struct section {
		uint64_t offset, size;
	} no_ids = {}, arch;
	struct {
		uint64_t magic, size, attr_size;
		struct section attrs, data, event_types;
		uint64_t features[4];
	} header = {
		.magic = RECORDING_MAGIC,
		.size = sizeof(header),
		.attr_size = sizeof(recording->attr) + sizeof(no_ids),
		.features = { 1 << HEADER_ARCH },
	};

	header.attrs = (struct section){ sizeof(header), header.attr_size };
	header.data = (struct section){ sizeof(header) + header.attr_size, recording->size };
	arch.offset = header.data.offset + header.data.size + sizeof(arch);
	arch.size = sizeof(recording->arch);

	write_all(fd, &header, sizeof(header));
	write_all(fd, &recording->attr, sizeof(recording->attr));
	write_all(fd, &no_ids, sizeof(no_ids));
	write_all(fd, recording->events, recording->size);
	write_all(fd, &arch, sizeof(arch));
	write_all(fd, &recording->arch, sizeof(recording->arch));
}

#endif /* RECORDING_H */
