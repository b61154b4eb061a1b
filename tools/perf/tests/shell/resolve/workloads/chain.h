/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CHAIN_H
#define CHAIN_H

/* Some tens of milliseconds. */
#ifndef ROUNDS
#define ROUNDS 60000000L
#endif

#ifdef __clang__
#define REAL_CALL __attribute__((noinline, used))
#else
#define REAL_CALL __attribute__((noipa))
#endif
#define INLINED inline __attribute__((always_inline))

/* After a call, this keeps it from becoming a jump, and keeps @local in the frame. */
#define KEEP(local) asm volatile("nop" : : "r"(local) : "memory")

void leaf(long rounds);
void middle(long rounds);
void outer(long rounds);

#endif /* CHAIN_H */
