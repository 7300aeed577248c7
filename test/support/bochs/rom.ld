/* SPDX-License-Identifier: MIT */
SECTIONS {
  .bss 0x8000 (NOLOAD) : { *(.bss*) }
  .rom 0xf0000 : { *(.start) *(.text*) *(.rodata*) }
  .reset 0xffff0 : { *(.reset) }
  /DISCARD/ : { *(.eh_frame) *(.comment) }
}
