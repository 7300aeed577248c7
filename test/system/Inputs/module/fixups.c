// SPDX-License-Identifier: GPL-2.0-only
/* Provokes each kind of exception fixup, which must edit a sealed frame. */

#include <linux/module.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/word-at-a-time.h>

static int __init fixups_init(void)
{
	char *page = vmalloc(PAGE_SIZE);
	int __user *unmapped = NULL;
	int value = 1, error;

	if (!page)
		return -ENOMEM;
	error = get_user(value, unmapped);
	pr_info("get_user: error %d, value %d\n", error, value);
	pr_info("copy_from_user: %lu left\n",
		copy_from_user(page, unmapped, 100));

	/* A guard page follows. */
	memset(page + PAGE_SIZE - 3, 0x5a, 3);
	pr_info("load_unaligned_zeropad: %lx\n",
		load_unaligned_zeropad(page + PAGE_SIZE - 3));
	vfree(page);
	return 0;
}
module_init(fixups_init);

MODULE_DESCRIPTION("Exception fixups for the RegVault tests");
MODULE_LICENSE("GPL");
