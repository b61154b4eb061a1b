/* SPDX-License-Identifier: GPL-2.0 */
/* No segment maps the ELF header, and each has its own distance from offset to address. */
SECTIONS {
	. = 0x5000;
	.note.gnu.build-id : { *(.note.gnu.build-id) }
	.dynsym : { *(.dynsym) }
	.eh_frame_hdr : { *(.eh_frame_hdr) }
	.eh_frame : { *(.eh_frame) }
	. = 0x43210;
	.text : { *(.text .text.*) }
	. = 0x90000;
	.dynamic : { *(.dynamic) }
	.data : { *(.data) }
	.bss : { *(.bss) }
}
