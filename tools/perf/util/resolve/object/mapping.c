// SPDX-License-Identifier: GPL-2.0
#include "mapping.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "file.h"

/* Writable, because libelf updates section headers where they lie. */
#define PROTECTION (PROT_READ | PROT_WRITE)
#define FLAGS (MAP_PRIVATE | MAP_NORESERVE)

/* No holder of this lock reads a mapping, so the handler of a fault can take it. */
static pthread_mutex_t mapped_files_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(mapped_files);
static struct sigaction previous_action;

static bool fill_with_zeros(const u8 *address)
{
	struct object_file *file;
	bool filled = false;

	pthread_mutex_lock(&mapped_files_lock);
	list_for_each_entry(file, &mapped_files, mapped_node) {
		size_t offset = (uintptr_t)address - (uintptr_t)file->data;

		if (offset >= file->size)
			continue;
		offset -= offset % getpagesize();
		filled = mmap(file->data + offset, file->size - offset, PROTECTION,
			      FLAGS | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
		/* Not object_file__blame(): the fault may have come from inside stdio. */
		file->fault = file->fault ?: OBJECT_FAULT__TRUNCATED;
	}
	pthread_mutex_unlock(&mapped_files_lock);
	return filled;
}

static void handle_bus_error(int signo, siginfo_t *info, void *context __maybe_unused)
{
	if (info->si_code == BUS_ADRERR && fill_with_zeros(info->si_addr))
		return;
	sigaction(signo, &previous_action, NULL);
	raise(signo);
}

static void catch_bus_errors(void)
{
	struct sigaction action = { .sa_sigaction = handle_bus_error, .sa_flags = SA_SIGINFO };

	sigaction(SIGBUS, &action, &previous_action);
}

int object_file__map(struct object_file *file, int fd, size_t size)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	void *data = mmap(NULL, size, PROTECTION, FLAGS, fd, 0);

	if (data == MAP_FAILED)
		return -errno;
	if (file->mapped)
		object_file__unmap(file);
	file->data = data;
	file->size = size;
	file->mapped = true;

	pthread_once(&once, catch_bus_errors);
	pthread_mutex_lock(&mapped_files_lock);
	list_add(&file->mapped_node, &mapped_files);
	pthread_mutex_unlock(&mapped_files_lock);
	return 0;
}

void object_file__unmap(struct object_file *file)
{
	pthread_mutex_lock(&mapped_files_lock);
	list_del(&file->mapped_node);
	pthread_mutex_unlock(&mapped_files_lock);

	munmap(file->data, file->size);
	file->mapped = false;
}
