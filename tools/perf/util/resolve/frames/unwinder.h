/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_UNWINDER_H
#define __PERF_RESOLVE_UNWINDER_H

#include <linux/compiler.h>
#include <linux/types.h>
#include <stdbool.h>

struct ip_callchain;
struct thread;
struct unwind_abi;

/* libdw__get_entries(), which util/unwind.h declares, is the main entry point. */

/* The ABI of @thread's user space, or NULL if it is unknown. */
const struct unwind_abi *thread__unwind_abi(struct thread *thread, bool is_64_bit);

#ifdef HAVE_LIBDW_SUPPORT
/**
 * powerpc__is_false_frame - Is entry @idx of a chain from a PowerPC kernel no caller?
 *
 * The kernel cannot tell whether the sampled function has saved its return
 * address yet, so it gives both the link register and the slot for it.
 */
bool powerpc__is_false_frame(struct thread *thread, const struct ip_callchain *chain, u64 idx);

/**
 * thread__caller_ip - What to show for return address @ip of a user frame-pointer chain.
 *
 * That is @ip, unless it follows a call that ends its function. Then it would name
 * the next function or none, so it is the byte before.
 */
u64 thread__caller_ip(struct thread *thread, u64 ip);
#else
static inline bool powerpc__is_false_frame(struct thread *thread __maybe_unused,
					   const struct ip_callchain *chain __maybe_unused,
					   u64 idx __maybe_unused)
{
	return false;
}

static inline u64 thread__caller_ip(struct thread *thread __maybe_unused, u64 ip)
{
	return ip;
}
#endif

#endif /* __PERF_RESOLVE_UNWINDER_H */
