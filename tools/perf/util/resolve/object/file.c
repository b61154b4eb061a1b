// SPDX-License-Identifier: GPL-2.0
#include "file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <internal/lib.h>
#include <link.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "elf-file.h"
#include "mapping.h"
#include "util/debug.h"
#include "util/symbol.h"

/* A JIT leaves more tiny objects than a process may have mappings. */
#define MIN_MAPPED_SIZE 32768

#define Elf_Ehdr ElfW(Ehdr)

const char *object_fault__str(enum object_fault fault)
{
	static const char *const text[OBJECT_NR_FAULTS] = {
		[OBJECT_FAULT__NONE] = "",
		[OBJECT_FAULT__UNREADABLE] = "cannot be read",
		[OBJECT_FAULT__NOT_A_FILE] = "not a regular file",
		[OBJECT_FAULT__NOT_ELF] = "not an ELF file",
		[OBJECT_FAULT__TRUNCATED] = "truncated",
		[OBJECT_FAULT__BAD_HEADERS] = "damaged ELF headers",
		[OBJECT_FAULT__BAD_SYMBOLS] = "damaged symbol table",
		[OBJECT_FAULT__BAD_CFI] = "damaged unwind tables",
		[OBJECT_FAULT__BAD_DWARF] = "damaged DWARF",
		[OBJECT_FAULT__COMPRESSION] = "compression that cannot be read",
		[OBJECT_FAULT__TOO_LARGE] = "inflates past the size limit",
		[OBJECT_FAULT__TOO_MANY_SEGMENTS] = "segments past the limit",
		[OBJECT_FAULT__TOO_DEEP] = "inlined calls nest past the limit",
		[OBJECT_FAULT__LONG_EXPRESSION] = "an unwind expression runs past the limit",
		[OBJECT_FAULT__NO_BUILD_ID] = "has no build id",
		[OBJECT_FAULT__BUILD_ID] = "build id differs",
		[OBJECT_FAULT__CRC] = "debuglink checksum differs",
		[OBJECT_FAULT__UNIT_ID] = "split DWARF id differs",
		[OBJECT_FAULT__ARCHITECTURE] = "wrong architecture",
	};

	return text[fault];
}

static struct object_file *object_file__new(const char *path)
{
	struct object_file *file = zalloc(sizeof(*file));

	if (!file)
		return NULL;
	file->origin = DSO_BINARY_TYPE__NOT_FOUND;
	file->name_fd = -1;
	file->path = strdup(path);
	if (!file->path)
		zfree(&file);
	return file;
}

static void free_bytes(struct object_file *file)
{
	elf_file__exit(file);
	if (file->mapped)
		object_file__unmap(file);
	else
		free(file->data);
	file->data = NULL;
	file->size = 0;
}

void object_file__pad(struct object_file *file, size_t size)
{
	u8 *data = calloc(1, size);

	if (!data)
		return;
	memcpy(data, file->data, file->size);
	free_bytes(file);
	file->data = data;
	file->size = size;
	file->on_disk = false;
}

void object_file__delete(struct object_file *file)
{
	if (!file)
		return;
	if (file->name_fd >= 0)
		close(file->name_fd);
	free_bytes(file);
	elf_layout__exit(&file->layout);
	ranges__exit(&file->fdes);
	free(file->debuglink);
	free(file->path);
	free(file);
}

void object_file__blame(struct object_file *file, enum object_fault fault)
{
	if (file->fault)
		return;
	file->fault = fault;
	pr_debug("%s: %s\n", file->path, object_fault__str(fault));
}

void object_file__reject(struct object_file *file, enum object_fault fault)
{
	/* Damage that hides the build id says more than the missing id does. */
	if (fault != OBJECT_FAULT__NO_BUILD_ID && fault != file->fault)
		file->fault = OBJECT_FAULT__NONE;
	object_file__blame(file, fault);
	file->roles = 0;
	free_bytes(file);
}

int object_file__load_errno(const struct object_file *file)
{
	if (!file)
		return ENOENT;
	if (file->fault == OBJECT_FAULT__UNREADABLE)
		return file->open_errno;
	if (file->fault == OBJECT_FAULT__BUILD_ID)
		return DSO_LOAD_ERRNO__MISMATCHING_BUILDID;
	if (file->fault == OBJECT_FAULT__NO_BUILD_ID)
		return DSO_LOAD_ERRNO__CANNOT_READ_BUILDID;
	if (file->fault == OBJECT_FAULT__COMPRESSION)
		return DSO_LOAD_ERRNO__DECOMPRESSION_FAILURE;
	return DSO_LOAD_ERRNO__INVALID_ELF;
}

static void set_unreadable(struct object_file *file, int err)
{
	file->open_errno = err;
	object_file__reject(file, OBJECT_FAULT__UNREADABLE);
}

/* perf reads bytes from any file, such as a PE image. libbfd may find more in it. */
static void examine_foreign(struct object_file *file)
{
	char link[PATH_MAX];

	file->roles = 1U << OBJECT_IMAGE;
	if (!file->on_disk)
		return;
	filename__read_build_id(file->path, &file->build_id);
	if (!filename__read_debuglink(file->path, link, sizeof(link)))
		file->debuglink = strdup(link);
#ifdef HAVE_LIBBFD_SUPPORT
	file->roles |= 1U << OBJECT_SYMBOLS | 1U << OBJECT_DWARF;
#endif
}

static void examine(struct object_file *file)
{
	if (file->size < SELFMAG)
		object_file__reject(file, OBJECT_FAULT__TRUNCATED);
	else if (!elf_file__init(file))
		examine_foreign(file);
}

static int read_bytes(struct object_file *file, int fd, size_t size)
{
	if (size >= MIN_MAPPED_SIZE)
		return object_file__map(file, fd, size);

	file->data = malloc(size + 1);
	if (!file->data)
		return -ENOMEM;
	file->size = size;
	return preadn(fd, file->data, size, 0) == (ssize_t)size ? 0 : -EIO;
}

static void read_and_close(struct object_file *file, int fd)
{
	struct stat st;
	int err = fstat(fd, &st) ? errno : -read_bytes(file, fd, st.st_size);

	close(fd);
	if (err)
		set_unreadable(file, err);
	else
		examine(file);
}

struct object_file *object_file__open(const char *path, int comp)
{
	struct object_file *file;
	struct stat st;
	int fd, err = 0;

	/* Look first: opening a FIFO blocks, and opening a device can do anything. */
	if (stat(path, &st))
		return NULL;
	file = object_file__new(path);
	if (!file)
		return NULL;
	if (!S_ISREG(st.st_mode)) {
		object_file__reject(file, OBJECT_FAULT__NOT_A_FILE);
		return file;
	}

	if (comp) {
		fd = filename__decompress(path, NULL, 0, comp, &err);
	} else {
		fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
		err = errno;
		file->on_disk = true;
		file->dev = st.st_dev;
		file->ino = st.st_ino;
	}
	if (fd >= 0)
		read_and_close(file, fd);
	else if (err == DSO_LOAD_ERRNO__DECOMPRESSION_FAILURE)
		object_file__reject(file, OBJECT_FAULT__COMPRESSION);
	else
		set_unreadable(file, err);
	return file;
}

struct object_file *object_file__from_memory(const char *path, void *data, size_t size)
{
	struct object_file *file = object_file__new(path);

	if (!file) {
		free(data);
		return NULL;
	}
	file->data = data;
	file->size = size;
	examine(file);
	return file;
}

struct object_file *object_file__own_vdso(void)
{
	unsigned long address = getauxval(AT_SYSINFO_EHDR);
	const Elf_Ehdr *ehdr = (void *)address;
	/* The section headers come last. */
	size_t size = ehdr ? ehdr->e_shoff + ehdr->e_shnum * ehdr->e_shentsize : 0;
	void *copy = size ? memdup(ehdr, size) : NULL;

	return copy ? object_file__from_memory("[vdso]", copy, size) : NULL;
}

const u8 *object_file__bytes(const struct object_file *file, u64 vaddr, u64 *size)
{
	const struct elf_segment *segment = elf_layout__at_vaddr(&file->layout, vaddr);
	u64 file_offset;

	if (!segment || segment->zero_filled)
		return NULL;
	file_offset = vaddr - segment->vaddr + segment->file_offset;
	if (file_offset >= file->size)
		return NULL;
	*size = min_t(u64, segment->file_offset + segment->size, file->size) - file_offset;
	return file->data + file_offset;
}

/* If another file has taken the path since, only the copy in memory holds. */
static bool is_on_disk(const struct object_file *file)
{
	struct stat st;

	return file->on_disk && !stat(file->path, &st) && st.st_dev == file->dev &&
	       st.st_ino == file->ino;
}

int object_file__fd(const struct object_file *file)
{
	int fd;

	if (is_on_disk(file)) {
		fd = open(file->path, O_RDONLY | O_CLOEXEC);
		return fd < 0 ? -errno : fd;
	}

	fd = memfd_create("perf-object", MFD_CLOEXEC);
	if (fd < 0)
		return -errno;
	if (writen(fd, file->data, file->size) != (ssize_t)file->size || lseek(fd, 0, SEEK_SET)) {
		close(fd);
		return -EIO;
	}
	return fd;
}

const char *object_file__name(struct object_file *file)
{
	file->nr_name_users++;
	if (file->name_fd >= 0)
		return file->fd_name;
	if (is_on_disk(file))
		return file->path;

	file->name_fd = object_file__fd(file);
	snprintf(file->fd_name, sizeof(file->fd_name), "/proc/%d/fd/%d", getpid(), file->name_fd);
	return file->name_fd < 0 ? NULL : file->fd_name;
}

void object_file__put_name(struct object_file *file)
{
	if (file && !--file->nr_name_users && file->name_fd >= 0) {
		close(file->name_fd);
		file->name_fd = -1;
	}
}
