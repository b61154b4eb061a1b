/* SPDX-License-Identifier: GPL-2.0 */
/* An outer() for main.c whose CFI is the macro LIE, with a 1 on top of its stack. */
	.text
	.globl	outer
	.type	outer, @function
outer:
	.cfi_startproc
	push	$1
	LIE
1:	dec	%rdi
	jnz	1b
	pop	%rax
	ret
	.cfi_endproc
	.size	outer, . - outer

	.section .note.GNU-stack, "", @progbits
