// SPDX-License-Identifier: GPL-2.0-only
/*
 * Takes a page of code from a guest. The contents move to a page that is in no
 * memory slot, where neither the VMM, its devices nor a migration can see them.
 * A page is locked whole and once, so no other code can be put beside a key.
 */

#include <linux/cacheflush.h>
#include <linux/moduleparam.h>
#include <asm/sbi.h>
#include <xom/driver.h>

#include "xom.h"

static bool enabled = true;
module_param_named(xom, enabled, bool, 0444);
MODULE_PARM_DESC(xom, "Hold execute-only pages for guests");

void kvm_xom_init_vm(struct kvm *kvm)
{
	xa_init_flags(&kvm->arch.xom.stubs, XA_FLAGS_ACCOUNT);
}

static void free_stub(struct page *stub)
{
	memzero_explicit(page_address(stub), PAGE_SIZE);
	__free_page(stub);
}

void kvm_xom_unlock(struct kvm *kvm, gfn_t gfn)
{
	struct page *stub = xa_erase(&kvm->arch.xom.stubs, gfn);

	if (!stub)
		return;
	/* This waits for each vCPU to leave the guest, and so the stub. */
	kvm_flush_remote_tlbs(kvm);
	free_stub(stub);
}

void kvm_xom_unlock_all(struct kvm *kvm)
{
	struct page *stub;
	unsigned long gfn;

	xa_for_each(&kvm->arch.xom.stubs, gfn, stub)
	{
		kvm_xom_unlock(kvm, gfn);
		cond_resched();
	}
}

static long lock(struct kvm_vcpu *vcpu, gpa_t gpa)
{
	struct kvm *kvm = vcpu->kvm;
	gfn_t gfn = gpa_to_gfn(gpa);
	struct page *stub;
	long error;

	if (!PAGE_ALIGNED(gpa))
		return SBI_ERR_INVALID_ADDRESS;
	/* One frame of a huge page cannot be unmapped by itself. */
	if (kvm_host_page_size(vcpu, gfn) != PAGE_SIZE)
		return SBI_ERR_NOT_SUPPORTED;
	stub = alloc_page(GFP_KERNEL_ACCOUNT);
	if (!stub)
		return SBI_ERR_FAILURE;

	error = SBI_ERR_INVALID_ADDRESS;
	if (kvm_read_guest(kvm, gpa, page_address(stub), PAGE_SIZE) ||
	    kvm_clear_guest(kvm, gpa, PAGE_SIZE))
		goto refuse;
	flush_icache_all();
	error = SBI_ERR_DENIED;
	if (xa_insert(&kvm->arch.xom.stubs, gfn, stub, GFP_KERNEL_ACCOUNT))
		goto refuse;
	/* From now on, each access to the frame comes to kvm_xom_exit(). */
	kvm_riscv_gstage_iounmap(kvm, gpa, PAGE_SIZE);
	return SBI_SUCCESS;

refuse:
	free_stub(stub);
	return error;
}

static int handle_call(struct kvm_vcpu *vcpu, struct kvm_run *run,
		       struct kvm_vcpu_sbi_return *result)
{
	struct kvm_cpu_context *guest = &vcpu->arch.guest_context;

	result->err_val = enabled && guest->a6 == XOM_SBI_LOCK ?
				  lock(vcpu, guest->a0) :
				  SBI_ERR_NOT_SUPPORTED;
	return 0;
}

static unsigned long probe(struct kvm_vcpu *vcpu)
{
	return enabled ? XOM_DRIVER_VERSION : 0;
}

const struct kvm_vcpu_sbi_extension vcpu_sbi_ext_xom = {
	.extid_start = XOM_SBI_EXTENSION,
	.extid_end = XOM_SBI_EXTENSION,
	.handler = handle_call,
	.probe = probe,
};
