/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An outer() for x86-64, with DWARF that no compiler would write.
 *
 *   -DINLINES=N        N calls of "nested", each inlined into the one before
 *   -DBLOCKS=N         N lexical blocks around those, each inside the one before
 *   -DORIGIN_LOOP      the abstract origin of an inlined call is that call
 *   -DSIBLING_LOOP     a DIE after outer() is its own sibling
 *   -DCFA=BYTES        the frame address is this DWARF expression, length first
 *   -DESCAPE=BYTES     more call frame instructions
 */
#ifndef INLINES
#define INLINES 1
#endif
#ifndef BLOCKS
#define BLOCKS 0
#endif

	.file	1 "tangled.c"
	.text
	.globl	outer
	.type	outer, @function
outer:
	.cfi_startproc
#ifdef CFA
	.cfi_escape 0x0f, CFA		/* DW_CFA_def_cfa_expression */
#endif
#ifdef ESCAPE
	.cfi_escape ESCAPE
#endif
	.loc	1 7
1:	dec	%rdi
	jnz	1b
	ret
	.cfi_endproc
.Lend:
	.size	outer, . - outer

#define HAS_CHILDREN 1
#define NAME 0x03, 0x08			/* DW_AT_name, DW_FORM_string */
#define RANGE 0x11, 0x01, 0x12, 0x01	/* DW_AT_low_pc, DW_AT_high_pc, DW_FORM_addr */
#define LINES 0x10, 0x17		/* DW_AT_stmt_list, DW_FORM_sec_offset */
#define ORIGIN 0x31, 0x13		/* DW_AT_abstract_origin, DW_FORM_ref4 */
#define SIBLING 0x01, 0x13		/* DW_AT_sibling, DW_FORM_ref4 */

	.set	UNIT, 1
	.set	FUNCTION, 2
	.set	ABSTRACT_FUNCTION, 3
	.set	INLINED_CALL, 4
	.set	BLOCK, 5
	.set	STRUCTURE, 6

	.section .debug_abbrev
.Labbreviations:
	.byte	UNIT, 0x11, HAS_CHILDREN, NAME, RANGE, LINES, 0, 0
	.byte	FUNCTION, 0x2e, HAS_CHILDREN, NAME, RANGE, 0, 0
	.byte	ABSTRACT_FUNCTION, 0x2e, 0, NAME, 0, 0
	.byte	INLINED_CALL, 0x1d, HAS_CHILDREN, ORIGIN, RANGE, 0, 0
	.byte	BLOCK, 0x0b, HAS_CHILDREN, 0, 0
	.byte	STRUCTURE, 0x13, HAS_CHILDREN, SIBLING, 0, 0
	.byte	0

	.section .debug_line
.Llines:

	.section .debug_info
.Lunit:
	.long	.Lunit_end - . - 4
	.short	4
	.long	.Labbreviations
	.byte	8

	.byte	UNIT
	.asciz	"tangled.c"
	.quad	outer, .Lend
	.long	.Llines
.Lnested:
	.byte	ABSTRACT_FUNCTION
	.asciz	"nested"

	.byte	FUNCTION
	.asciz	"outer"
	.quad	outer, .Lend
	.fill	BLOCKS, 1, BLOCK
	.rept	INLINES
	.byte	INLINED_CALL
#ifdef ORIGIN_LOOP
	.long	. - 1 - .Lunit
#else
	.long	.Lnested - .Lunit
#endif
	.quad	outer, .Lend
	.endr
	.fill	INLINES + BLOCKS + 1, 1, 0

#ifdef SIBLING_LOOP
	.byte	STRUCTURE
	.long	. - 1 - .Lunit
	.byte	0
#endif
	.byte	0
.Lunit_end:

	.section .note.GNU-stack, "", @progbits
