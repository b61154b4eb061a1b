// SPDX-License-Identifier: GPL-2.0
/* host SHAPE [ARG...]: run the chain in a process of that shape. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "chain.h"

#define PAGE 4096L
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define ANY_ACCESS (PROT_READ | PROT_WRITE | PROT_EXEC)

/* In the shape's name, so that it shows in the stack. */
#define SHAPE(name) static REAL_CALL void name(char **args)

typedef void (*entry_t)(long rounds);

static char zeros[1 << 22];

static void *map(void *addr, size_t size, int flags, int fd, off_t offset)
{
	addr = mmap(addr, size, ANY_ACCESS, flags, fd, offset);
	if (addr == MAP_FAILED)
		err(1, "mmap");
	return addr;
}

static void *load(Lmid_t namespace, const char *path)
{
	void *library = dlmopen(namespace, path, RTLD_NOW);

	if (!library)
		errx(1, "%s", dlerror());
	return library;
}

static REAL_CALL void first(entry_t entry)
{
	entry(ROUNDS);
	KEEP(1);
}

static REAL_CALL void second(entry_t entry)
{
	entry(ROUNDS);
	KEEP(2);
}

static void handler(int signal)
{
	outer(ROUNDS);
	_exit(0);
}

/* The signal comes at its first byte, and the byte before is another function's. */
static REAL_CALL void trap(void)
{
	__builtin_trap();
}

SHAPE(signalled)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_SIGINFO };

	sigaction(SIGILL, &action, NULL);
	trap();
}

static REAL_CALL void *worker(void *arg)
{
	outer(ROUNDS);
	KEEP(0);
	return arg;
}

SHAPE(orphaned_thread)
{
	pthread_t thread;

	pthread_create(&thread, NULL, worker, NULL);
	pthread_exit(NULL);
}

/* COUNT: so many processes, one after the other. */
SHAPE(forked)
{
	int count = atoi(args[0]);

	for (int i = 0; i < count; i++) {
		if (!fork()) {
			outer(ROUNDS / count * 4);
			_exit(0);
		}
		wait(NULL);
	}
}

/* PROGRAM */
SHAPE(replaced)
{
	first(outer);
	execv(args[0], args);
	err(1, "%s", args[0]);
}

SHAPE(clock_reader)
{
	struct timespec now;

	for (long i = 0; i < ROUNDS / 40; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

/* LIBRARY LIBRARY: the second takes the first one's place. */
SHAPE(reloaded)
{
	void *library = load(LM_ID_BASE, args[0]);
	entry_t entry = dlsym(library, "outer");

	first(entry);
	dlclose(library);
	library = load(LM_ID_BASE, args[1]);
	if (labs((char *)dlsym(library, "outer") - (char *)entry) >= PAGE)
		errx(1, "the address was not reused");
	second(dlsym(library, "outer"));
	KEEP(0);
}

/* LIBRARY */
SHAPE(loaded_twice)
{
	void *one = load(LM_ID_NEWLM, args[0]), *other = load(LM_ID_NEWLM, args[0]);

	first(dlsym(one, "outer"));
	second(dlsym(other, "outer"));
	KEEP(0);
}

/* LIBRARY */
SHAPE(from_memfd)
{
	int from = open(args[0], O_RDONLY), to = memfd_create("library", 0);
	char path[32];

	sendfile(to, from, NULL, 1 << 30);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", to);
	first(dlsym(load(LM_ID_BASE, path), "outer"));
	KEEP(0);
}

/* ARCHIVE MEMBER_OFFSET OUTER_OFFSET */
SHAPE(from_archive)
{
	char *member = map(NULL, 16 * PAGE, MAP_PRIVATE, open(args[0], O_RDONLY), atol(args[1]));

	first((entry_t)(member + atol(args[2])));
	KEEP(0);
}

/* Put an anonymous copy of the page that holds @code in its place. */
static void make_anonymous(void *code)
{
	void *page = (void *)((long)code & -PAGE), *copy = map(NULL, PAGE, ANONYMOUS, -1, 0);

	memcpy(copy, page, PAGE);
	mremap(copy, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, page);
	/* mremap() is not recorded, but this is. */
	mprotect(page, PAGE, PROT_READ | PROT_EXEC);
}

/* As libraries do that move a program's text onto huge pages. */
SHAPE(text_moved)
{
	make_anonymous(leaf);
	first(outer);
	KEEP(0);
}

SHAPE(text_patched)
{
	void *page = (void *)((long)leaf & -PAGE);

	mprotect(page, PAGE, ANY_ACCESS);
	mprotect(page, PAGE, PROT_READ | PROT_EXEC);
	first(outer);
	KEEP(0);
}

/* [LIBRARY]: make x86-64 code, at the address where its leaf() was. */
SHAPE(generated)
{
	/* 1: dec %rdi; jnz 1b; ret */
	static const char loop[] = "\x48\xff\xcf\x75\xfb\xc3";
	long address = 0;
	char *code;

	if (args[0]) {
		void *library = load(LM_ID_BASE, args[0]);

		address = (long)dlsym(library, "leaf");
		dlclose(library);
	}
	code = map((void *)(address & -PAGE), 2 * PAGE, ANONYMOUS | (address ? MAP_FIXED : 0), -1,
		   0);
	first(memcpy(code + address % PAGE, loop, sizeof(loop)));
	KEEP(0);
}

SHAPE(touch_bss)
{
	for (size_t i = 0; i < sizeof(zeros); i += PAGE) {
		zeros[i] = 1;
		KEEP(zeros);
	}
}

/* Run at each line of input, answer it, and stay until the input ends. */
SHAPE(on_request)
{
	while (puts("ready") >= 0 && !fflush(stdout) && getchar() != EOF)
		first(outer);
}

#define ENTRY(name) { #name, name }

static const struct {
	const char *name;
	void (*run)(char **args);
} shapes[] = {
	ENTRY(signalled),    ENTRY(orphaned_thread), ENTRY(forked),	  ENTRY(replaced),
	ENTRY(clock_reader), ENTRY(reloaded),	     ENTRY(loaded_twice), ENTRY(from_memfd),
	ENTRY(from_archive), ENTRY(text_moved),	     ENTRY(text_patched), ENTRY(generated),
	ENTRY(touch_bss),    ENTRY(on_request),
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < sizeof(shapes) / sizeof(shapes[0]); i++) {
		if (!strcmp(argv[1], shapes[i].name)) {
			shapes[i].run(argv + 2);
			return 0;
		}
	}
	errx(1, "no such shape");
}
