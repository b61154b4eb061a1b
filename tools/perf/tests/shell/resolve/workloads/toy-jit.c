// SPDX-License-Identifier: GPL-2.0
/*
 * toy-jit [OPTION...] SCENE [COUNT]: a runtime that describes its code in ./jit-PID.dump.
 *
 *   -b         the dump is big-endian
 *   -f         frame pointers in place of unwind information
 *   -l v8|llvm line addresses are 0x40 too high, as those runtimes write them
 *   -l node    as v8, but files are rubbish, and only the function's name has the true one
 *   -m         write /tmp/perf-PID.map, and no dump
 *   -M         the code is in a memfd
 *   -r ROUNDS  how long each function runs
 *   -t         times are the TSC's
 *   -x         use the rarer parts of the format
 *
 * A function of line N has its prologue at toy.src:N, its body at N+1 and its end at N+2.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "chain.h"
#include "dump-writer.h"
#include "toy-code.h"

#define ARENA ((uint8_t *)0x200000000000)
#define SLOT_SIZE 0x100
#define PAGE 0x1000
#define RWX (PROT_READ | PROT_WRITE | PROT_EXEC)

static struct dump_writer dump;
static FILE *perf_map;
static bool frame_pointers, in_memfd, use_tsc, exotic;
static const char *imitated = "";
static long rounds = ROUNDS, count = 1, nr_loaded;

static bool imitates(const char *runtime)
{
	return !strcmp(imitated, runtime);
}

static void read_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	dump.time = use_tsc ? __builtin_ia32_rdtsc() : now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static FILE *create(const char *format)
{
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), format, getpid());
	file = fopen(path, "w+");
	if (!file)
		err(1, "%s", path);
	return file;
}

static void announce_dump(void)
{
	dump.out = create("jit-%d.dump");
	dump.pid = getpid();
	read_clock();
	dump.slack = exotic ? 24 : 0;
	dump__header(&dump, EM_X86_64, imitates("v8") || imitates("node") ? 0xdeadbeef : 0,
		     use_tsc);
	fflush(dump.out);
	if (mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump.out), 0) == MAP_FAILED)
		err(1, "mmap of the dump");
}

static void map_arena(int prot)
{
	size_t size = PAGE + count * SLOT_SIZE;
	int fd = in_memfd ? memfd_create("doublemapper", 0) : -1;
	int flags = MAP_FIXED | (in_memfd ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS);

	if ((in_memfd && ftruncate(fd, size)) || mmap(ARENA, size, prot, flags, fd, 0) != ARENA)
		err(1, "mmap of the arena");
}

static void *slot(long nr)
{
	return ARENA + nr * SLOT_SIZE;
}

/* Between a function's lines and its code: an empty function, and a record of an unknown kind. */
static void interrupt(uint64_t addr)
{
	dump__load(&dump, nr_loaded++, "empty", addr + TOY_BODY, "", 0);
	dump__record(&dump, 77, 3);
	dump__uint(&dump, 0, 3);
}

static void describe(void *start, const struct toy_code *code, const char *name, int line)
{
	uint64_t addr = (uintptr_t)start, base = addr + (*imitated ? sizeof(Elf64_Ehdr) : 0);
	const char *file = imitates("node") ? "\xd4w\0\0\0\0\0\0\xedY" : "toy.src";
	size_t size = imitates("node") ? sizeof("my toy.src") : sizeof("toy.src");
	struct dump_line lines[] = {
		{ base, line, file, size },
		{ base + TOY_BODY, line + 1, exotic ? "\xff" : file, exotic ? 2 : size },
		{ base + TOY_EPILOGUE, line + 2, file, size },
	};
	char full_name[64];

	if (perf_map) {
		fprintf(perf_map, "%lx %x %s\n", addr, TOY_SIZE, name);
		fflush(perf_map);
		return;
	}
	read_clock();
	dump__lines(&dump, addr, lines, 3);
	if (exotic)
		interrupt(addr);
	if (!frame_pointers)
		dump__unwinding(&dump, &code->cfi, sizeof(code->cfi), sizeof(code->cfi.hdr),
				!exotic);
	snprintf(full_name, sizeof(full_name), imitates("node") ? "get %s my toy.src:1:1" : "%s",
		 name);
	dump__load(&dump, nr_loaded++, full_name, addr, code->text, TOY_SIZE);
	fflush(dump.out);
}

/* Without a @name it is a stub that nothing describes. Neighbouring tens get different frames. */
static void *generate(void *start, const char *name, int line, bool calls)
{
	struct toy_code code;

	toy_code__init(&code, calls, frame_pointers || !name, 16 + line / 10 % 4 * 16);
	memcpy(start, &code, sizeof(code));
	if (name)
		describe(start, &code, name, line);
	return start;
}

REAL_CALL void native(long left, void *const *callees)
{
	((toy_function)*callees)(left, callees + 1);
	KEEP(0);
}

#define RUN(...) native(rounds, (void *[]){ __VA_ARGS__ })

static void chain(void)
{
	RUN(generate(slot(0), "jit_outer", 10, true), native,
	    generate(slot(1), "jit_inner", 20, false));
}

static void reuse(void)
{
	RUN(generate(slot(0), "first", 10, false));
	RUN(generate(slot(0), "second", 20, false));
	RUN(generate(slot(1), "alone", 30, false));
}

static void move(void)
{
	generate(slot(0), "moved", 10, false);
	memcpy(slot(1), slot(0), SLOT_SIZE);
	read_clock();
	dump__move(&dump, 0, (uintptr_t)slot(0), (uintptr_t)slot(1), TOY_SIZE);
	RUN(generate(slot(0), "successor", 20, false));
	RUN(slot(1));
}

/* The memory becomes executable only after its functions are described. */
static void protect(void)
{
	generate(slot(1), "guarded", 10, false);
	generate(slot(2), NULL, 0, true);
	if (mprotect(ARENA, PAGE, PROT_READ | PROT_EXEC))
		err(1, "mprotect");
	RUN(slot(2), slot(1));
}

static void forked(void)
{
	generate(slot(0), "inherited", 10, false);
	if (fork()) {
		wait(NULL);
		RUN(generate(slot(1), "of_parent", 20, false));
		return;
	}
	announce_dump();
	RUN(slot(0));
	RUN(generate(slot(1), "of_child", 30, false));
}

static void replaced(void)
{
	RUN(generate(slot(0), "before_exec", 10, false));
	execl("/proc/self/exe", "toy-jit", "stub", NULL);
	err(1, "exec");
}

static void stub(void)
{
	RUN(generate(slot(0), NULL, 0, false));
}

/* For each line of input, run a new function and answer. */
static void serve(void)
{
	RUN(generate(slot(0), "early", 10, false));
	while (puts("ready") >= 0 && !fflush(stdout) && getchar() != EOF) {
		RUN(slot(0));
		RUN(generate(slot(1), "late", 20, false));
	}
}

static void run_methods(long stride)
{
	char name[32];

	for (long i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "method_%ld", i);
		RUN(generate(slot(i * stride % count), name, 10 * (i + 1), false));
	}
}

static void many(void)
{
	run_methods(1);
}

static void scattered(void)
{
	run_methods(7919);
}

static void play(const char *name, bool use_perf_map)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} scenes[] = {
		{ "chain", chain },	    { "reuse", reuse }, { "move", move },
		{ "protect", protect },	    { "fork", forked }, { "exec", replaced },
		{ "stub", stub },	    { "serve", serve }, { "many", many },
		{ "scattered", scattered },
	};

	for (size_t i = 0; i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (strcmp(scenes[i].name, name))
			continue;
		map_arena(scenes[i].run == protect ? PROT_READ | PROT_WRITE : RWX);
		if (use_perf_map)
			perf_map = create("/tmp/perf-%d.map");
		else if (scenes[i].run != stub)
			announce_dump();
		scenes[i].run();
		if (exotic)
			dump__record(&dump, 3, 0); /* JIT_CODE_CLOSE */
		exit(0);
	}
	errx(2, "%s: no such scene", name);
}

int main(int argc, char **argv)
{
	bool use_perf_map = false;
	int option;

	while ((option = getopt(argc, argv, "bfl:mMr:tx")) != -1) {
		if (option == '?')
			return 2;
		dump.big_endian |= option == 'b';
		frame_pointers |= option == 'f' || option == 'm';
		imitated = option == 'l' ? optarg : imitated;
		use_perf_map |= option == 'm';
		in_memfd |= option == 'M';
		rounds = option == 'r' ? atol(optarg) : rounds;
		use_tsc |= option == 't';
		exotic |= option == 'x';
	}
	if (optind + 1 < argc)
		count = atol(argv[optind + 1]);
	play(optind < argc ? argv[optind] : "", use_perf_map);
}
