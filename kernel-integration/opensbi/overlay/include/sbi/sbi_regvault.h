/*
 * SPDX-License-Identifier: BSD-2-Clause
 *
 * The RegVault master key.
 */

#ifndef __SBI_REGVAULT_H__
#define __SBI_REGVAULT_H__

struct sbi_scratch;

/** Draw the master key and load it on the boot hart, or say why there is none */
void sbi_regvault_init(struct sbi_scratch *scratch);

/** Prepare a hart that starts or resumes; needs trap delegation set up first */
void sbi_regvault_hart_init(struct sbi_scratch *scratch);

#endif
