// SPDX-License-Identifier: GPL-2.0-only
/* Lends the tests the powers of a kernel, over their own stubs. */

#include <linux/cacheflush.h>
#include <linux/completion.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "requests.h"

static DECLARE_COMPLETION(sleeping);

static long find(u64 inverted)
{
	unsigned long first = PHYS_PFN(__pa(PAGE_OFFSET));
	long found = 0;

	for (unsigned long pfn = first; pfn < PHYS_PFN(__pa(high_memory - 1));
	     pfn++) {
		const u64 *word = pfn_to_kaddr(pfn);
		u64 any;

		if (!pfn_valid(pfn) || copy_from_kernel_nofault(&any, word, 8))
			continue;
		for (size_t i = 0; i < PAGE_SIZE / 8; i++) {
			u64 candidate = ~word[i];

			/* Or the compiler would invert the key instead. */
			OPTIMIZER_HIDE_VAR(candidate);
			found += candidate == inverted;
		}
	}
	return found;
}

static pte_t *entry_of(unsigned long address)
{
#ifdef CONFIG_RISCV
	/* The kernel's own walk is not exported here. */
	pte_t *entry = (pte_t *)pgd_offset(current->mm, address);

	for (int shift = PGDIR_SHIFT - 9; shift >= PAGE_SHIFT; shift -= 9)
		entry = (pte_t *)pfn_to_virt(pte_pfn(*entry)) +
			(address >> shift) % PTRS_PER_PTE;
	return entry;
#else
	return pte_offset_kernel(pmd_off(current->mm, address), address);
#endif
}

static long read_frame(void __user *to, unsigned long pfn)
{
	static u8 copy[PAGE_SIZE];

	if (copy_from_kernel_nofault(copy, pfn_to_kaddr(pfn), PAGE_SIZE))
		return -EACCES;
	return copy_to_user(to, copy, PAGE_SIZE) ? -EFAULT : 0;
}

#ifdef CONFIG_RISCV
static long take_over(unsigned long address)
{
	static struct vm_operations_struct same;
	struct vm_area_struct *vma;

	mmap_write_lock(current->mm);
	vma = vma_lookup(current->mm, address);
	same = *vma->vm_ops;
	vma->vm_ops = &same;
	mmap_write_unlock(current->mm);
	return 0;
}

static void flush_here(void *unused)
{
	asm volatile("sfence.vma; fence.i" ::: "memory");
}

static long flush(void)
{
	on_each_cpu(flush_here, NULL, true);
	return 0;
}

static long remap(unsigned long address, unsigned long pfn, unsigned long more)
{
	pte_t *entry = entry_of(address);
	unsigned long flags = pte_val(*entry) & ~_PAGE_PFN_MASK;

	set_pte(entry, pfn_pte(pfn, __pgprot(flags | more)));
	return flush();
}

/* With a count of zero, and a trap vector that comes straight back. */
static long call(unsigned long pfn)
{
	struct page *page = pfn_to_page(pfn);
	void *mapping = vmap(&page, 1, VM_MAP, PAGE_KERNEL);
	pte_t *entry = entry_of((unsigned long)mapping);
	unsigned long flags, vector = csr_read(CSR_TVEC), cause;

	set_pte(entry, __pte(pte_val(*entry) | _PAGE_EXEC));
	flush();
	local_irq_save(flags);
	asm volatile("la t0, 1f\n csrw stvec, t0\n csrw scause, zero\n"
		     "li a2, 0\n jalr %0\n"
		     ".balign 4\n1:"
		     :
		     : "r"(mapping)
		     : "ra", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a0",
		       "a1", "a2", "a3", "a4", "a5", "a6", "a7", "memory");
	csr_write(CSR_TVEC, vector);
	cause = csr_read(CSR_CAUSE);
	local_irq_restore(flags);
	vunmap(mapping);
	if (cause)
		return cause == EXC_INST_ACCESS ? -EACCES : -EFAULT;
	return 0;
}

static long against_hypervisor(int request, struct hostile_arguments with)
{
	switch (request) {
	case HOSTILE_TAKE_OVER:
		return take_over(with.address);
	case HOSTILE_MAKE_READABLE:
		return remap(with.address, pte_pfn(*entry_of(with.address)),
			     _PAGE_READ);
	case HOSTILE_SWAP_FOR_TRAPS:
		return remap(with.address, my_zero_pfn(0), 0);
	case HOSTILE_PUT_BACK:
		return remap(with.address, with.value, 0);
	case HOSTILE_PLANT_TRAPS:
		memset(pfn_to_kaddr(with.value) + with.address, 0, 16);
		return flush();
	case HOSTILE_CALL:
		return call(with.value);
	default:
		return -ENOTTY;
	}
}
#else
static long against_hypervisor(int request, struct hostile_arguments with)
{
	return -ENOTTY;
}
#endif

static long hostile_ioctl(struct file *file, unsigned int request,
			  unsigned long pointer)
{
	struct hostile_arguments with;

	if (copy_from_user(&with, (void __user *)pointer, sizeof(with)))
		return -EFAULT;
	switch (_IOC_NR(request)) {
	case HOSTILE_FIND:
		return find(with.value);
	case HOSTILE_AWAIT_SLEEPER:
		return wait_for_completion_killable(&sleeping);
	case HOSTILE_LOCATE:
		return pte_pfn(*entry_of(with.address));
	case HOSTILE_READ:
		return read_frame((void __user *)with.address, with.value);
	default:
		return against_hypervisor(_IOC_NR(request), with);
	}
}

static vm_fault_t sleep_until_killed(struct vm_fault *fault)
{
	complete(&sleeping);
	schedule_timeout_killable(MAX_SCHEDULE_TIMEOUT);
	return VM_FAULT_SIGBUS;
}

static int hostile_mmap(struct file *file, struct vm_area_struct *vma)
{
	static const struct vm_operations_struct operations = {
		.fault = sleep_until_killed,
	};

	vma->vm_ops = &operations;
	return 0;
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = hostile_ioctl,
	.mmap = hostile_mmap,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "hostile",
	.fops = &operations,
};
module_misc_device(device);

MODULE_DESCRIPTION("Attacks on stubs, for tests");
MODULE_LICENSE("GPL");
