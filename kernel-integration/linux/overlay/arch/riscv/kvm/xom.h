/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef __RISCV_KVM_XOM_H
#define __RISCV_KVM_XOM_H

#include <linux/kvm_host.h>

static inline struct page *kvm_xom_stub(struct kvm *kvm, gfn_t gfn)
{
	return xa_load(&kvm->arch.xom.stubs, gfn);
}

void kvm_xom_unlock(struct kvm *kvm, gfn_t gfn);

/* The view's entry for a frame, or NULL without memory. May empty the view. */
pte_t *kvm_xom_view_entry(struct kvm_vcpu *vcpu, gfn_t gfn);
bool kvm_xom_view_is_current(struct kvm_vcpu *vcpu);
/*
 * Copies the guest's mapping of a frame into the view, for data only. Returns
 * 0, -ENOENT if the guest has none, or -EEXIST if the view already had it.
 */
int kvm_xom_view_admit(struct kvm_vcpu *vcpu, gfn_t gfn);

#endif /* __RISCV_KVM_XOM_H */
