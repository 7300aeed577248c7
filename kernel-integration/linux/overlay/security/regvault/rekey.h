/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_REGVAULT_REKEY_H
#define _SECURITY_REGVAULT_REKEY_H

/* Not a function: the compiler re-keys @to in place, by its type. */
void __regvault_rekey(void *to, const void *from, size_t size);

#endif /* _SECURITY_REGVAULT_REKEY_H */
