// SPDX-License-Identifier: GPL-2.0
/* All that main.c needs to run on x86-64 without a C library. */
asm(".text\n"
    ".globl _start\n"
    ".type _start, @function\n"
    "_start:\n"
    "	.cfi_startproc\n"
    "	.cfi_undefined rip\n"
    "	call main\n"
    "	mov %eax, %edi\n"
    "	mov $60, %eax\n"
    "	syscall\n"
    "	.cfi_endproc\n"
    ".size _start, . - _start\n");
