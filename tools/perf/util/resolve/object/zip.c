// SPDX-License-Identifier: GPL-2.0
/* Field offsets are from PKWARE's APPNOTE.TXT, section 4.3. Zip64 is not read. */
#include "zip.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "file.h"

#define END_SIZE 22
#define END_DIRECTORY_OFFSET 16
#define MAX_COMMENT 0xffff

#define ENTRY_SIZE 46
#define ENTRY_METHOD 10
#define ENTRY_STORED_SIZE 20
#define ENTRY_NAME_LEN 28
#define ENTRY_EXTRA_LEN 30
#define ENTRY_COMMENT_LEN 32
#define ENTRY_LOCAL_OFFSET 42
#define METHOD_STORED 0

#define LOCAL_SIZE 30
#define LOCAL_NAME_LEN 26
#define LOCAL_EXTRA_LEN 28

static u64 field(const struct object_file *zip, u64 offset, size_t size)
{
	return read_uint(zip->data + offset, size, /*big_endian=*/false);
}

static bool is_record(const struct object_file *zip, u64 offset, size_t size, const char *magic)
{
	return offset + size <= zip->size && !memcmp(zip->data + offset, magic, 4);
}

/* The offset of the central directory, or one past the file if there is none. */
static u64 first_entry(const struct object_file *zip)
{
	for (u64 back = END_SIZE; back <= zip->size && back <= END_SIZE + MAX_COMMENT; back++) {
		if (is_record(zip, zip->size - back, END_SIZE, "PK\5\6"))
			return field(zip, zip->size - back + END_DIRECTORY_OFFSET, 4);
	}
	return zip->size;
}

/* Read the next stored member from the directory at @pos, and move @pos past it. */
static bool next_member(const struct object_file *zip, u64 *pos, struct zip_member *member)
{
	while (is_record(zip, *pos, ENTRY_SIZE, "PK\1\2")) {
		u64 entry = *pos, local = field(zip, entry + ENTRY_LOCAL_OFFSET, 4);

		member->name = (const char *)zip->data + entry + ENTRY_SIZE;
		member->name_len = field(zip, entry + ENTRY_NAME_LEN, 2);
		*pos += ENTRY_SIZE + member->name_len + field(zip, entry + ENTRY_EXTRA_LEN, 2) +
			field(zip, entry + ENTRY_COMMENT_LEN, 2);
		if (*pos > zip->size || field(zip, entry + ENTRY_METHOD, 2) != METHOD_STORED ||
		    !is_record(zip, local, LOCAL_SIZE, "PK\3\4"))
			continue;

		member->size = field(zip, entry + ENTRY_STORED_SIZE, 4);
		member->offset = local + LOCAL_SIZE + field(zip, local + LOCAL_NAME_LEN, 2) +
				 field(zip, local + LOCAL_EXTRA_LEN, 2);
		if (member->offset + member->size <= zip->size)
			return true;
	}
	return false;
}

bool zip__member_at(const struct object_file *archive, u64 offset, struct zip_member *member)
{
	for (u64 pos = first_entry(archive); next_member(archive, &pos, member);) {
		if (offset - member->offset < member->size)
			return true;
	}
	return false;
}

struct object_file *zip__open_member(const char *path)
{
	const char *name = strstr(path, ZIP_SEPARATOR);
	struct object_file *archive, *file = NULL;
	struct zip_member member;
	char archive_path[PATH_MAX];

	if (!name)
		return NULL;
	scnprintf(archive_path, sizeof(archive_path), "%.*s", (int)(name - path), path);
	name += strlen(ZIP_SEPARATOR);
	archive = object_file__open(archive_path, 0);
	if (!archive)
		return NULL;

	for (u64 pos = first_entry(archive); next_member(archive, &pos, &member);) {
		void *copy;

		if (member.name_len != strlen(name) || memcmp(member.name, name, member.name_len))
			continue;
		copy = memdup(archive->data + member.offset, member.size);
		if (copy)
			file = object_file__from_memory(path, copy, member.size);
		break;
	}
	object_file__delete(archive);
	return file;
}
