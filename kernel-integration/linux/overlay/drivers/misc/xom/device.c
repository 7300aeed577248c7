// SPDX-License-Identifier: GPL-2.0-only
/*
 * /dev/xom; <xom/driver.h> has its interface. The pages are mapped by frame
 * number, so nothing that works on struct pages can find them: not ptrace,
 * /proc/PID/mem, a core dump, swap or migration.
 */

#define pr_fmt(fmt) "xom: " fmt

#include <linux/cacheflush.h>
#include <linux/cred.h>
#include <linux/miscdevice.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>
#include <linux/xom.h>
#include <xom/driver.h>

#include "internal.h"

#define SUBPAGE_SIZE 128

struct region {
	/* Orders changes to the contents. Faults need only `pages`. */
	struct mutex lock;
	/* Set once, by the first mmap, which publishes them with `size`. */
	struct mm_struct *owner;
	struct page **pages;
	unsigned long *filled;
	size_t size;
};

static struct xom_info info __ro_after_init = {
	.version = XOM_DRIVER_VERSION,
	.unit = SUBPAGE_SIZE,
};

static void *address_in(struct region *region, size_t offset)
{
	return page_address(region->pages[offset / PAGE_SIZE]) +
	       offset_in_page(offset);
}

static size_t part_in_page(size_t offset, size_t end)
{
	return min(end - offset, PAGE_SIZE - offset_in_page(offset));
}

/* A write also takes a page back from the hypervisor. */
static void wipe(struct region *region, size_t offset, size_t size)
{
	size_t end = round_up(offset + size, info.unit), part;

	bitmap_clear(region->filled, offset / info.unit,
		     (end - offset) / info.unit);
	for (; offset < end; offset += part) {
		void *at = address_in(region, offset);

		part = part_in_page(offset, end);
		memzero_explicit(at, part);
		flush_icache_range((unsigned long)at, (unsigned long)at + part);
	}
}

static int fill(struct region *region, size_t offset, const char __user *code,
		size_t size)
{
	size_t end = offset + size, part;
	int error = 0;

	bitmap_set(region->filled, offset / info.unit,
		   DIV_ROUND_UP(size, info.unit));
	for (; offset < end && !error; offset += part, code += part) {
		void *at = address_in(region, offset);

		part = part_in_page(offset, end);
		if (copy_from_user(at, code, part))
			return -EFAULT;
		flush_icache_range((unsigned long)at, (unsigned long)at + part);
		if (info.by_hypervisor)
			error = xom_arch_lock(virt_to_page(at));
	}
	return error;
}

static int may_change(struct region *region, u64 offset, u64 size)
{
	/* Pairs with the release in xom_mmap(). */
	size_t limit = smp_load_acquire(&region->size);

	if (offset % info.unit || !size || offset > limit ||
	    size > limit - offset)
		return -EINVAL;
	return current->mm == region->owner ? 0 : -EPERM;
}

static ssize_t xom_write(struct file *file, const char __user *code,
			 size_t size, loff_t *offset)
{
	struct region *region = file->private_data;
	int error = may_change(region, *offset, size);
	size_t end;

	if (error)
		return error;
	/* This makes code, which is what that policy forbids. */
	if (test_bit(MMF_HAS_MDWE, &current->mm->flags))
		return -EACCES;

	guard(mutex)(&region->lock);
	end = DIV_ROUND_UP(*offset + size, info.unit);
	if (find_next_bit(region->filled, end, *offset / info.unit) < end)
		return -EEXIST;
	error = fill(region, *offset, code, size);
	if (error)
		wipe(region, *offset, size);
	return error ?: size;
}

static long wipe_for_user(struct region *region, void __user *argument)
{
	struct xom_range range;
	int error;

	if (copy_from_user(&range, argument, sizeof(range)))
		return -EFAULT;
	error = may_change(region, range.offset, range.size);
	if (error)
		return error;

	guard(mutex)(&region->lock);
	wipe(region, range.offset, range.size);
	return 0;
}

static long xom_ioctl(struct file *file, unsigned int request,
		      unsigned long argument)
{
	void __user *pointer = (void __user *)argument;

	switch (request) {
	case XOM_GET_INFO:
		return copy_to_user(pointer, &info, sizeof(info)) ? -EFAULT : 0;
	case XOM_WIPE:
		return wipe_for_user(file->private_data, pointer);
	default:
		return -ENOTTY;
	}
}

static vm_fault_t xom_fault(struct vm_fault *vmf)
{
	struct region *region = vmf->vma->vm_file->private_data;

	return vmf_insert_pfn(vmf->vma, vmf->address,
			      page_to_pfn(region->pages[vmf->pgoff]));
}

const struct vm_operations_struct xom_vm_ops = {
	.fault = xom_fault,
};

static void free_memory(struct region *region, size_t size, struct file *file)
{
	for (size_t i = 0; region->pages && i < size / PAGE_SIZE; i++) {
		if (!region->pages[i])
			break;
		memzero_explicit(page_address(region->pages[i]), PAGE_SIZE);
		__free_page(region->pages[i]);
	}
	kvfree(region->pages);
	bitmap_free(region->filled);
	user_shm_unlock(size, file->f_cred->ucounts);
}

static int allocate_memory(struct region *region, size_t size,
			   struct file *file)
{
	size_t count = size / PAGE_SIZE, done = 0;

	/* The pages count against the user's RLIMIT_MEMLOCK. */
	if (!user_shm_lock(size, file->f_cred->ucounts))
		return -EAGAIN;
	region->filled = bitmap_zalloc(size / info.unit, GFP_KERNEL_ACCOUNT);
	region->pages =
		kvcalloc(count, sizeof(*region->pages), GFP_KERNEL_ACCOUNT);
	for (; region->filled && region->pages && done < count; done++) {
		region->pages[done] =
			alloc_page(GFP_KERNEL_ACCOUNT | __GFP_ZERO);
		if (!region->pages[done])
			break;
	}
	if (done == count)
		return 0;
	free_memory(region, size, file);
	return -ENOMEM;
}

static int xom_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct region *region = file->private_data;
	size_t size = vma->vm_end - vma->vm_start;
	int error;

	if ((vma->vm_flags & (VM_ACCESS_FLAGS | VM_MAYSHARE)) !=
	    (VM_EXEC | VM_MAYSHARE))
		return -EACCES;
	if (vma->vm_pgoff || size > XOM_LARGEST_REGION)
		return -EINVAL;
	if (cmpxchg(&region->owner, NULL, vma->vm_mm))
		return -EBUSY;
	error = allocate_memory(region, size, file);
	if (error) {
		WRITE_ONCE(region->owner, NULL);
		return error;
	}
	mmgrab(region->owner);
	/* Pairs with the acquire in may_change(). */
	smp_store_release(&region->size, size);

	vm_flags_mod(vma, VM_PFNMAP | VM_DONTDUMP | VM_DONTEXPAND,
		     VM_MAYREAD | VM_MAYWRITE);
	vma->vm_ops = &xom_vm_ops;
	return 0;
}

static int xom_open(struct inode *inode, struct file *file)
{
	struct region *region = kzalloc(sizeof(*region), GFP_KERNEL_ACCOUNT);

	if (!region)
		return -ENOMEM;
	mutex_init(&region->lock);
	file->private_data = region;
	/* For good: any user could otherwise have the kernel patched in a loop. */
	if (!static_key_enabled(&xom_in_use))
		static_branch_enable(&xom_in_use);
	return 0;
}

/* Runs once the last mapping has gone too, however the process ended. */
static int xom_release(struct inode *inode, struct file *file)
{
	struct region *region = file->private_data;

	if (region->size) {
		free_memory(region, region->size, file);
		mmdrop(region->owner);
	}
	kfree(region);
	return 0;
}

static const struct file_operations xom_fops = {
	.open = xom_open,
	.release = xom_release,
	.mmap = xom_mmap,
	.write = xom_write,
	.unlocked_ioctl = xom_ioctl,
	.llseek = no_seek_end_llseek,
};

static struct miscdevice xom_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = XOM_DEVICE_NAME,
	.fops = &xom_fops,
	.mode = 0666,
};

static int __init xom_init(void)
{
	if (!xom_arch_enforces()) {
		pr_info("off: this CPU lets programs read what they execute\n");
		return 0;
	}
	info.by_hypervisor = xom_arch_has_hypervisor();
	if (info.by_hypervisor)
		info.unit = PAGE_SIZE;
	pr_info("the %s holds the pages\n",
		info.by_hypervisor ? "hypervisor" : "kernel");
	return misc_register(&xom_device);
}
device_initcall(xom_init);
