/* SPDX-License-Identifier: MIT */
/*
 * What the compiler records about an object file. Neither section is loaded.
 *
 * The marker is an ELF note for each source file. It holds "NAME=VALUE"
 * strings, each ended by a zero byte:
 *
 *   version=1
 *   source=FILE
 *   protection=regvault-data         one for each sub-sanitizer in force
 *   protected=SLOT                   a function pointer that the file uses
 *   exempt=SLOT REASON               one that is stored in clear
 *
 * SLOT is "tag.field" or a variable's name, and has no space. REASON is one of
 * union, system-header, attribute, ignorelist and section. Two files that
 * disagree about a SLOT disagree about its stored form.
 *
 * The function list has two 64-bit words for each function that the compiler
 * generated: its address, and flags. Other code is assembly or foreign.
 */
#ifndef REGVAULT_MARKER_H
#define REGVAULT_MARKER_H

#define REGVAULT_MARKER_SECTION ".note.regvault"
#define REGVAULT_MARKER_OWNER "RegVault"
#define REGVAULT_MARKER_TYPE 1
#define REGVAULT_MARKER_VERSION 1

#define REGVAULT_FUNCTION_SECTION ".regvault.functions"
#define REGVAULT_FUNCTION_RETURN_PROTECTED 1

#endif
