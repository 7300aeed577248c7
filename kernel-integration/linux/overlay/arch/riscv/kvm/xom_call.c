// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a locked stub for a guest whose kernel is not trusted.
 *
 * A stub is unmapped, so a call faults. From user mode and at the first byte,
 * the vCPU goes on in its view, with every trap coming to KVM. Any exit but the
 * stub's own return clears the registers and resumes at the caller, which then
 * calls again. Nothing ever resumes inside a stub.
 */

#include <asm/xom.h>

#include "xom.h"

/*
 * The stub returns here, which no paging mode can map. With the guest's own ra
 * it could return into its middle. Hardware may alter the upper bits.
 */
#define RETURN_ADDRESS (BIT(62) | 0x786f6d00)

#define SR_UBE BIT(6)

static bool may_enter(struct kvm_vcpu *vcpu)
{
	struct kvm_cpu_context *guest = &vcpu->arch.guest_context;

	/* In another width or byte order, the same code would mean another. */
	return !(guest->sstatus & SR_SPP) && PAGE_ALIGNED(guest->sepc) &&
	       (csr_read(CSR_VSSTATUS) & (SR_UXL | SR_UBE)) == SR_UXL_64;
}

static void switch_table(unsigned long hgatp)
{
	csr_write(CSR_HGATP, hgatp);
	kvm_riscv_local_hfence_gvma_vmid_all((hgatp & HGATP_VMID) >>
					     HGATP_VMID_SHIFT);
}

void kvm_xom_before_run(struct kvm_vcpu *vcpu)
{
	struct kvm_cpu_context *guest = &vcpu->arch.guest_context;
	struct kvm_vcpu_xom *call = &vcpu->arch.xom;
	struct page *stub;

	if (call->stage != KVM_XOM_ADMITTED)
		return;
	/* If anything has changed since the fault, the guest faults again. */
	call->stage = KVM_XOM_OUTSIDE;
	stub = kvm_xom_stub(vcpu->kvm, call->gfn);
	if (!stub || !kvm_xom_view_is_current(vcpu) || !may_enter(vcpu))
		return;

	call->stage = KVM_XOM_INSIDE;
	call->entry = guest->sepc;
	call->ra = guest->ra;
	guest->ra = RETURN_ADDRESS;
	call->hedeleg = csr_swap(CSR_HEDELEG, 0);
	call->vsie = csr_swap(CSR_VSIE, 0);
	call->hgatp = csr_read(CSR_HGATP);
	set_pte(call->pte, mk_pte(stub, PAGE_EXEC));
	switch_table((call->hgatp & ~HGATP_PPN) | virt_to_pfn(call->view.root));
}

void kvm_xom_after_run(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap)
{
	struct kvm_cpu_context *guest = &vcpu->arch.guest_context;
	struct kvm_vcpu_xom *call = &vcpu->arch.xom;

	if (call->stage != KVM_XOM_INSIDE)
		return;
	set_pte(call->pte, __pte(0));
	switch_table(call->hgatp);
	csr_write(CSR_VSIE, call->vsie);
	csr_write(CSR_HEDELEG, call->hedeleg);

	if (guest->sepc - call->entry >= PAGE_SIZE &&
	    lower_32_bits(guest->sepc) == lower_32_bits(RETURN_ADDRESS)) {
		call->stage = KVM_XOM_RETURNED;
	} else {
		call->stage = KVM_XOM_CLEARED;
		xom_clear_registers(guest, &guest->sstatus);
	}
	guest->ra = call->ra;
	guest->sepc = call->ra;
	trap->sepc = call->ra;
}

static int refuse_access(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap)
{
	if (trap->scause == EXC_INST_GUEST_PAGE_FAULT)
		trap->scause = EXC_INST_ACCESS;
	else if (trap->scause == EXC_LOAD_GUEST_PAGE_FAULT)
		trap->scause = EXC_LOAD_ACCESS;
	else
		trap->scause = EXC_STORE_ACCESS;
	kvm_riscv_vcpu_trap_redirect(vcpu, trap);
	return 1;
}

static bool is_frame_fault(struct kvm_cpu_trap *trap)
{
	return trap->scause == EXC_INST_GUEST_PAGE_FAULT ||
	       trap->scause == EXC_LOAD_GUEST_PAGE_FAULT ||
	       trap->scause == EXC_STORE_GUEST_PAGE_FAULT;
}

static gfn_t faulting_frame(struct kvm_cpu_trap *trap)
{
	return gpa_to_gfn(trap->htval << 2);
}

/* A stub works on RAM only. */
static int map_for_stub(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap)
{
	gfn_t gfn = faulting_frame(trap);
	struct kvm_memory_slot *slot = gfn_to_memslot(vcpu->kvm, gfn);
	bool writable, writes;
	unsigned long hva = gfn_to_hva_memslot_prot(slot, gfn, &writable);
	int error;

	if (kvm_is_error_hva(hva) || kvm_xom_stub(vcpu->kvm, gfn))
		return refuse_access(vcpu, trap);
	error = kvm_xom_view_admit(vcpu, gfn);
	if (error != -ENOENT && error != -EEXIST)
		return error ?: 1;

	/* A load can need a write too, to a page table's accessed bit. */
	writes = trap->scause == EXC_STORE_GUEST_PAGE_FAULT || error == -EEXIST;
	if (writes && !writable)
		return refuse_access(vcpu, trap);
	error = kvm_riscv_gstage_map(vcpu, slot, gfn_to_gpa(gfn), hva, writes);
	return error < 0 ? error : 1;
}

/* The guest turns its vector unit on at the first such instruction. */
static bool is_vector_instruction(unsigned long bits)
{
	unsigned long opcode = bits & 0x7f;

	return opcode == 0x57 || opcode == 0x07 || opcode == 0x27;
}

static int exit_from_stub(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap)
{
	if (trap->scause & CAUSE_IRQ_FLAG)
		return 1;
	if (is_frame_fault(trap))
		return map_for_stub(vcpu, trap);

	if (trap->scause == EXC_VIRTUAL_INST_FAULT)
		trap->scause = EXC_INST_ILLEGAL;
	/* Any other instruction might have key bits in it. */
	if (trap->scause == EXC_INST_ILLEGAL &&
	    !is_vector_instruction(trap->stval))
		trap->stval = 0;
	kvm_riscv_vcpu_trap_redirect(vcpu, trap);
	return 1;
}

static int fault_on_stub(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap)
{
	struct kvm_vcpu_xom *call = &vcpu->arch.xom;
	gfn_t gfn = faulting_frame(trap);

	/* The guest wants its RAM back, and gets it empty. */
	if (trap->scause == EXC_STORE_GUEST_PAGE_FAULT) {
		kvm_xom_unlock(vcpu->kvm, gfn);
		return 0;
	}
	if (trap->scause != EXC_INST_GUEST_PAGE_FAULT || !may_enter(vcpu))
		return refuse_access(vcpu, trap);

	call->pte = kvm_xom_view_entry(vcpu, gfn);
	if (!call->pte)
		return -ENOMEM;
	call->gfn = gfn;
	call->stage = KVM_XOM_ADMITTED;
	return 1;
}

int kvm_xom_exit(struct kvm_vcpu *vcpu, struct kvm_cpu_trap *trap)
{
	enum kvm_xom_stage stage = vcpu->arch.xom.stage;

	vcpu->arch.xom.stage = KVM_XOM_OUTSIDE;
	if (stage == KVM_XOM_RETURNED)
		return 1;
	if (stage == KVM_XOM_CLEARED)
		return exit_from_stub(vcpu, trap);
	if (is_frame_fault(trap) &&
	    kvm_xom_stub(vcpu->kvm, faulting_frame(trap)))
		return fault_on_stub(vcpu, trap);
	return 0;
}
