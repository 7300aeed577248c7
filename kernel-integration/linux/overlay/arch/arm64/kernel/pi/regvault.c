// SPDX-License-Identifier: GPL-2.0-only
/*
 * Refuses a machine that cannot protect this kernel, and says why. No other C
 * code could run on it, so this drives the console and the firmware itself.
 */

#include <linux/amba/serial.h>
#include <linux/init.h>
#include <linux/io.h>
#include <linux/libfdt.h>
#include <linux/pgtable.h>
#include <uapi/linux/psci.h>

#include <asm/kernel-pgtable.h>
#include <regvault/isa.h>

#include "pi.h"

static const char *__init missing_support(void)
{
	if ((read_sysreg(id_aa64afr0_el1) & REGVAULT_AARCH64_AFR0_MASK) !=
	    REGVAULT_AARCH64_AFR0_PRESENT)
		return "this CPU lacks the RegVault extension";
	if (!(read_sysreg(REGVAULT_AARCH64_ASM_CRSTATUS_EL1) &
	      BIT(REGVAULT_STATUS_KERNEL_SHIFT + REGVAULT_KEY_M)))
		return "the firmware has not set the master key";
	return NULL;
}

static bool __init has_translated_address(const void *fdt, int node)
{
	int size;

	while ((node = fdt_parent_offset(fdt, node)) > 0)
		if (!fdt_getprop(fdt, node, "ranges", &size) || size)
			return true;
	return false;
}

/* The console's physical address, or 0 unless it is a PL011. */
static u64 __init find_console(const void *fdt, int chosen)
{
	const char *path = fdt_getprop(fdt, chosen, "stdout-path", NULL);
	const fdt32_t *cells, *reg;
	int node, length = 0;
	u64 address = 0;

	if (!path)
		return 0;
	while (path[length] && path[length] != ':')
		length++;
	node = fdt_path_offset_namelen(fdt, path, length);
	if (fdt_node_check_compatible(fdt, node, "arm,pl011") ||
	    has_translated_address(fdt, node))
		return 0;

	cells = fdt_getprop(fdt, fdt_parent_offset(fdt, node), "#address-cells",
			    NULL);
	reg = fdt_getprop(fdt, node, "reg", NULL);
	for (u32 i = 0; cells && reg && i < fdt32_ld(cells); i++)
		address = address << 32 | fdt32_ld(&reg[i]);
	return address;
}

static void __init map_console(u64 address)
{
	/* The kernel will never be mapped, so its page tables are free. */
	u64 tables = (u64)init_pg_dir;

	map_range(&tables, address, address + 1, address,
		  __pgprot((_PAGE_KERNEL & ~PTE_ATTRINDX_MASK) |
			   PTE_ATTRINDX(MT_DEVICE_nGnRE)),
		  IDMAP_ROOT_LEVEL, (pte_t *)init_idmap_pg_dir, false, 0);
	dsb(ishst);
	isb();
}

static void __init print(void __iomem *console, const char *text)
{
	for (; *text; text++) {
		__raw_writeb(*text, console + UART01x_DR);
		while (__raw_readw(console + UART01x_FR) & UART01x_FR_BUSY)
			cpu_relax();
	}
}

static void __init power_off(const void *fdt)
{
	const char *method =
		fdt_getprop(fdt, fdt_path_offset(fdt, "/psci"), "method", NULL);

	if (method && method[0] == 'h')
		asm volatile("mov x0, %0; hvc #0"
			     :
			     : "r"((u64)PSCI_0_2_FN_SYSTEM_OFF)
			     : "x0");
	else if (method)
		asm volatile("mov x0, %0; smc #0"
			     :
			     : "r"((u64)PSCI_0_2_FN_SYSTEM_OFF)
			     : "x0");
}

void __init regvault_require_support(const void *fdt, int chosen)
{
	const char *cause = missing_support();
	u64 console;

	if (!cause)
		return;
	console = find_console(fdt, chosen);
	if (console) {
		map_console(console);
		print((void __iomem *)console, "RegVault: cannot start: ");
		print((void __iomem *)console, cause);
		print((void __iomem *)console, "\r\n");
	}
	power_off(fdt);
	for (;;)
		wfi();
}
