// SPDX-License-Identifier: GPL-2.0
/*
 * Never run. Compiled, it has the sections of a kernel module; linked, it is a
 * vmlinux. Each function takes 256 bytes, and its 64th is in body().
 */
#include "chain.h"

#define IN(name) __attribute__((section(name), aligned(256)))

static INLINED void body(int *p)
{
	asm volatile(".skip 128" : : "r"(*p));
}

IN(".text") void in_text(int *p)
{
	body(p);
}

IN(".init.text") void in_init(int *p)
{
	body(p);
	asm volatile(".skip 64");
}

IN(".text.unlikely") void in_unlikely(int *p)
{
	body(p);
}

IN(".sched.text") void in_sched(int *p)
{
	body(p);
}

#ifdef MODULE
/* The kernel replaces this with the stubs. */
IN(".plt") void placeholder(void)
{
}

/* Only a linker adds one by itself. */
__attribute__((section(".note.gnu.build-id"), aligned(4))) const struct {
	unsigned int name_size, size, type;
	char name[4], id[20];
} build_id = { 4, 20, 3, "GNU", MODULE };
#endif
