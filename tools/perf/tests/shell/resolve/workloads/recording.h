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
#define HEADER_HOSTNAME 3
#define HEADER_OSRELEASE 4
#define HEADER_ARCH 6

#define TASK_ID 1000

struct header_string {
	uint32_t size;
	char text[60];
};

/* @size bytes of events are in @events. A sample has its ip and tid first. */
struct recording {
	struct perf_event_attr attr;
	struct header_string hostname, release, arch;
	size_t size;
	char events[1 << 23];
};

static inline void header_string__set(struct header_string *string, const char *text)
{
	string->size = sizeof(string->text);
	memcpy(string->text, text, strnlen(text, sizeof(string->text) - 1));
}

static inline void recording__init(struct recording *recording, const char *arch)
{
	recording->attr.type = PERF_TYPE_SOFTWARE;
	recording->attr.size = sizeof(recording->attr);
	recording->attr.sample_period = 1;
	recording->attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID;
	header_string__set(&recording->hostname, "test");
	header_string__set(&recording->release, "6.1.0-test");
	header_string__set(&recording->arch, arch);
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

	memcpy(body.name, name, strnlen(name, sizeof(body.name) - 1));
	recording__add(recording, PERF_RECORD_MMAP, misc, &body, sizeof(body));
}

static inline void write_all(int fd, const void *data, size_t size)
{
	if (write(fd, data, size) != (ssize_t)size)
		abort();
}

static inline void write_feature(int fd, uint64_t feature, const struct header_string *string)
{
	struct perf_event_header header = { RECORD_HEADER_FEATURE, 0,
					    sizeof(header) + sizeof(feature) + sizeof(*string) };

	write_all(fd, &header, sizeof(header));
	write_all(fd, &feature, sizeof(feature));
	write_all(fd, string, sizeof(*string));
}

static inline void recording__write_pipe(const struct recording *recording, int fd)
{
	uint64_t header[2] = { RECORDING_MAGIC, sizeof(header) };
	struct perf_event_header attr = { RECORD_HEADER_ATTR, 0,
					  sizeof(attr) + sizeof(recording->attr) };

	write_all(fd, header, sizeof(header));
	write_all(fd, &attr, sizeof(attr));
	write_all(fd, &recording->attr, sizeof(recording->attr));
	write_feature(fd, HEADER_OSRELEASE, &recording->release);
	write_feature(fd, HEADER_ARCH, &recording->arch);
	write_all(fd, recording->events, recording->size);
}

static inline void recording__write_file(const struct recording *recording, int fd)
{
	struct section {
		uint64_t offset, size;
	} no_ids = {}, features[3];
	struct {
		uint64_t magic, size, attr_size;
		struct section attrs, data, event_types;
		uint64_t features[4];
	} header = {
		.magic = RECORDING_MAGIC,
		.size = sizeof(header),
		.attr_size = sizeof(recording->attr) + sizeof(no_ids),
		/* A reader of the other byte order finds its way by the host name's bit. */
		.features = { 1 << HEADER_HOSTNAME | 1 << HEADER_OSRELEASE | 1 << HEADER_ARCH },
	};

	header.attrs = (struct section){ sizeof(header), header.attr_size };
	header.data = (struct section){ sizeof(header) + header.attr_size, recording->size };
	for (size_t i = 0; i < sizeof(features) / sizeof(*features); i++) {
		features[i].size = sizeof(struct header_string);
		features[i].offset = header.data.offset + header.data.size + sizeof(features) +
				     i * features[i].size;
	}

	write_all(fd, &header, sizeof(header));
	write_all(fd, &recording->attr, sizeof(recording->attr));
	write_all(fd, &no_ids, sizeof(no_ids));
	write_all(fd, recording->events, recording->size);
	write_all(fd, features, sizeof(features));
	write_all(fd, &recording->hostname, sizeof(recording->hostname));
	write_all(fd, &recording->release, sizeof(recording->release));
	write_all(fd, &recording->arch, sizeof(recording->arch));
}

#endif /* RECORDING_H */
