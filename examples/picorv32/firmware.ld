/* SPDX-License-Identifier: Apache-2.0 */
/* The CPU starts at address 0 with its stack pointer set, and the RAM's file clears .bss. */
ENTRY(start)
MEMORY { ram (rwx) : ORIGIN = 0, LENGTH = 4M - 256K } /* the rest is the stack */
SECTIONS {
    .text : { KEEP(*(.start)) *(.text*) } > ram
    .data : { *(.rodata* .srodata* .data* .sdata* .sbss* .bss* COMMON) } > ram
}
