/* SPDX-License-Identifier: GPL-2.0 */
/* The x86-64 code that toy-jit.c generates, and its unwind information. */
#ifndef TOY_CODE_H
#define TOY_CODE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A function either counts @rounds down, or calls the first of @callees with the rest. */
typedef void (*toy_function)(long rounds, void *const *callees);

#define TOY_BODY 12
#define TOY_EPILOGUE 17
#define TOY_SIZE 23

struct toy_code {
	uint8_t text[TOY_SIZE];
	/* .eh_frame starts at the next multiple of 8, and .eh_frame_hdr follows it. */
	struct {
		uint8_t cie[24];
		uint32_t fde_size, back_to_cie;
		int32_t start, size;
		uint8_t rules[16];
		uint32_t terminator;
		struct {
			uint8_t encodings[4];
			int32_t eh_frame, nr_fdes, start, fde;
		} hdr;
	} cfi;
};

#define TOY_OFFSET(member) ((int32_t)__builtin_offsetof(struct toy_code, member))

/* clang-format off */
static inline void toy_code__init(struct toy_code *code, bool calls, bool keeps_frame_pointer,
				  uint8_t frame)
{
	/* The frame's size goes through a register, so that it cannot be read off the prologue. */
	*code = (struct toy_code){
		.text = {
			0x55,				/* push %rbp */
			0x48, 0x31, 0xed,		/* xor %rbp,%rbp */
			0xb8, frame, 0, 0, 0,		/* mov $frame,%eax */
			0x48, 0x29, 0xc4,		/* sub %rax,%rsp */
			0x48, 0xff, 0xcf, 0x75, 0xfb,	/* 1: dec %rdi; jnz 1b */
			0x48, 0x83, 0xc4, frame,	/* add $frame,%rsp */
			0x5d, 0xc3,			/* pop %rbp; ret */
		},
		.cfi = {
			.cie = {
				20, 0, 0, 0, 0, 0, 0, 0, 1, 'z', 'R', 0, 1, 0x78, 16, 1, 0x1b,
				0x0c, 7, 8, 0x90, 1,	/* CFA = rsp + 8, rip at CFA - 8 */
			},
			.fde_size = TOY_OFFSET(cfi.terminator) - TOY_OFFSET(cfi.back_to_cie),
			.back_to_cie = TOY_OFFSET(cfi.back_to_cie) - TOY_OFFSET(cfi),
			.start = -TOY_OFFSET(cfi.start),
			.size = TOY_SIZE,
			.rules = {
				0,
				0x41, 0x0e, 16, 0x86, 2,	/* after the push */
				0x4b, 0x0e, frame + 16,		/* after the sub */
				0x49, 0x0e, 16,			/* after the add */
				0x41, 0x0e, 8,			/* after the pop */
			},
			.hdr = {
				.encodings = { 1, 0x1b, 0x03, 0x3b },
				.eh_frame = TOY_OFFSET(cfi) - TOY_OFFSET(cfi.hdr.eh_frame),
				.nr_fdes = 1,
				.start = -TOY_OFFSET(cfi.hdr),
				.fde = TOY_OFFSET(cfi.fde_size) - TOY_OFFSET(cfi.hdr),
			},
		},
	};
	if (keeps_frame_pointer)
		memcpy(code->text + 1, "\x48\x89\xe5", 3);		/* mov %rsp,%rbp */
	if (calls)
		/* lodsq; call *%rax; nop */
		memcpy(code->text + TOY_BODY, "\x48\xad\xff\xd0\x90", 5);
}

/* clang-format on */

#endif /* TOY_CODE_H */
