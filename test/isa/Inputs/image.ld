/* SPDX-License-Identifier: MIT */
ENTRY(_start)
SECTIONS {
  . = load_address;
  .text : { *(.text.start) *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  .data : ALIGN(4K) { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) }
  . = ALIGN(4K) + 32K;
  stack_top = .;
  . += 32K;
  second_stack_top = .;
}
