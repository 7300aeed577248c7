/* SPDX-License-Identifier: MIT */
SECTIONS {
  .text : { *(.text .text.*) }
  .data : {
    *(.data .data.*)
    __start_regvault_slots = .;
    *(regvault_slots)
    __stop_regvault_slots = .;
    QUAD(-1)
  }
}
