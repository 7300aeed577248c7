/* SPDX-License-Identifier: MIT */
ENTRY(_start)
SECTIONS {
  . = 0x80000000;
  .text : { *(.text.start) *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  regvault_slots : ALIGN(8) { slots_start = .; KEEP(*(regvault_slots)) slots_end = .; }
  .data : ALIGN(4K) { *(.data .data.* .sdata .sdata.*) }
  .bss : { *(.bss .bss.* .sbss .sbss.*) }
  . = ALIGN(4K) + 1M;
  stack_top = .;
}
