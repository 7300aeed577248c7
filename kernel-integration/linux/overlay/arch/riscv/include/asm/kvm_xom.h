/* SPDX-License-Identifier: GPL-2.0-only */
/* Stubs that KVM keeps from its guest. The hooks vanish without KVM_XOM. */
#ifndef _ASM_RISCV_KVM_XOM_H
#define _ASM_RISCV_KVM_XOM_H

#include <linux/xarray.h>

struct kvm;
struct kvm_cpu_trap;
struct kvm_vcpu;

#ifdef CONFIG_KVM_XOM

struct kvm_xom {
	/* A private page for each locked guest frame. */
	struct xarray stubs;
	/* Counts the mappings that the guest has lost. */
	unsigned long generation;
};

/* The G-stage table that a vCPU has while it is in a stub. */
struct kvm_xom_view {
	pte_t *root;
	struct list_head tables;
	unsigned int table_count;
	unsigned long generation;
};

enum kvm_xom_stage {
	KVM_XOM_OUTSIDE,
	KVM_XOM_ADMITTED,
	KVM_XOM_INSIDE,
	KVM_XOM_RETURNED,
	KVM_XOM_CLEARED,
};

struct kvm_vcpu_xom {
	struct kvm_xom_view view;
	enum kvm_xom_stage stage;
	/* The call in progress. */
	unsigned long gfn, entry;
	pte_t *pte;
	/* What the guest gets back when it ends. */
	unsigned long ra, hgatp, hedeleg, vsie;
};

extern const struct kvm_vcpu_sbi_extension vcpu_sbi_ext_xom;

void kvm_xom_init_vm(struct kvm *kvm);
void kvm_xom_unlock_all(struct kvm *kvm);
void kvm_xom_destroy_vcpu(struct kvm_vcpu *vcpu);
/* Under mmu_lock, before the flush that ends a mapping or its write access. */
void kvm_xom_mapping_lost(struct kvm *kvm);
/* These two surround each run of the guest, with interrupts off. */
void kvm_xom_before_run(struct kvm_vcpu *vcpu);
void kvm_xom_after_run(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap);
/* Returns 1 if it has dealt with the exit, 0 if not, or an error. */
int kvm_xom_exit(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap);

#else

struct kvm_xom {
};
struct kvm_vcpu_xom {
};

static inline void kvm_xom_init_vm(struct kvm *kvm)
{
}
static inline void kvm_xom_unlock_all(struct kvm *kvm)
{
}
static inline void kvm_xom_destroy_vcpu(struct kvm_vcpu *vcpu)
{
}
static inline void kvm_xom_mapping_lost(struct kvm *kvm)
{
}
static inline void kvm_xom_before_run(struct kvm_vcpu *vcpu)
{
}
static inline void kvm_xom_after_run(struct kvm_vcpu *vcpu,
				     struct kvm_cpu_trap *trap)
{
}
static inline int kvm_xom_exit(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap)
{
	return 0;
}

#endif /* CONFIG_KVM_XOM */
#endif /* _ASM_RISCV_KVM_XOM_H */
