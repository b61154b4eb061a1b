// SPDX-License-Identifier: GPL-2.0
/*
 * A kernel module. Opening /proc/MODULE/FILE spends time in three of its
 * sections, in its stubs, and in Debian's crc7 module. check.sh finds the
 * lines that it expects by their text.
 */
#include <linux/crc7.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/sched/debug.h>
#include <linux/sizes.h>

#define ROUNDS 40000

/* A macro, so that the whole loop is on one line. */
#define COUNT_DOWN(n) ({ while (--(n)) OPTIMIZER_HIDE_VAR(n); })

static u8 zeros[SZ_16K];

static char *file = "spin";
module_param(file, charp, 0);

static __always_inline void count_down(long rounds)
{
	COUNT_DOWN(rounds);
}

static noinline void in_text(void)
{
	count_down(ROUNDS + 1);
}

static noinline __section(".text.unlikely") void in_unlikely_text(void)
{
	count_down(ROUNDS + 2);
}

static noinline __sched __aligned(SZ_4K) void in_sched_text(void)
{
	count_down(ROUNDS + 3);
}

/*
 * The kernel proper is too far away for a plain call on some architectures.
 * QEMU seldom interrupts a stub unless it is in another page than its caller.
 */
static noinline __aligned(SZ_4K) void through_stubs(void)
{
	for (int i = 0; i < ROUNDS / 16; i++)
		WRITE_ONCE(zeros[0], int_sqrt(i & 1) / 2);
}

static int spin_open(struct inode *inode, struct file *filp)
{
	in_text();
	in_unlikely_text();
	in_sched_text();
	through_stubs();
	return crc7_be(0, zeros, sizeof(zeros));
}

static const struct proc_ops spin_ops = { .proc_open = spin_open };

static int __init spin_init(void)
{
	return proc_create(file, 0600, proc_mkdir(KBUILD_MODNAME, NULL), &spin_ops) ? 0 : -ENOMEM;
}
module_init(spin_init);

MODULE_DESCRIPTION("Known work for perf to sample");
MODULE_LICENSE("GPL");
