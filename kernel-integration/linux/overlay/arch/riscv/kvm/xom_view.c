// SPDX-License-Identifier: GPL-2.0-only
/*
 * In a stub, nothing but the stub may be executable: another vCPU could point
 * the stub's virtual address at code of its own. RISC-V keeps permissions only
 * in the leaves, so this takes a second G-stage table. It is a cache of the
 * first, filled at each fault and emptied when the guest loses any mapping.
 */

#include "xom.h"

/* The root of a G-stage table is four pages long. */
#define ROOT_ORDER 2
#define INDEX_BITS (PAGE_SHIFT - 3)
/* Far more than one call needs. */
#define MOST_TABLES 512

static int top_level(void)
{
	return (kvm_riscv_gstage_gpa_bits() - PAGE_SHIFT - ROOT_ORDER) /
		       INDEX_BITS -
	       1;
}

static pte_t *entry_in(pte_t *table, gfn_t gfn, int level)
{
	int bits = INDEX_BITS + (level == top_level() ? ROOT_ORDER : 0);

	return &table[gfn >> (level * INDEX_BITS) & (BIT(bits) - 1)];
}

static pte_t *table_under(pte_t entry)
{
	return pfn_to_virt(pte_pfn(entry));
}

/* Stale translations do no harm: each entry to a stub flushes them. */
static void free_tables(struct kvm_xom_view *view)
{
	struct page *table, *next;

	list_for_each_entry_safe(table, next, &view->tables, lru)
		__free_page(table);
}

static bool empty(struct kvm_vcpu *vcpu)
{
	struct kvm_xom_view *view = &vcpu->arch.xom.view;

	if (view->root)
		free_tables(view);
	else
		view->root = (pte_t *)__get_free_pages(GFP_KERNEL_ACCOUNT,
						       ROOT_ORDER);
	if (!view->root)
		return false;
	memset(view->root, 0, PAGE_SIZE << ROOT_ORDER);
	INIT_LIST_HEAD(&view->tables);
	view->table_count = 0;
	view->generation = READ_ONCE(vcpu->kvm->arch.xom.generation);
	return true;
}

void kvm_xom_destroy_vcpu(struct kvm_vcpu *vcpu)
{
	struct kvm_xom_view *view = &vcpu->arch.xom.view;

	if (view->root) {
		free_tables(view);
		free_pages((unsigned long)view->root, ROOT_ORDER);
	}
}

void kvm_xom_mapping_lost(struct kvm *kvm)
{
	WRITE_ONCE(kvm->arch.xom.generation, kvm->arch.xom.generation + 1);
}

bool kvm_xom_view_is_current(struct kvm_vcpu *vcpu)
{
	struct kvm_xom_view *view = &vcpu->arch.xom.view;

	return view->root &&
	       view->generation == READ_ONCE(vcpu->kvm->arch.xom.generation);
}

pte_t *kvm_xom_view_entry(struct kvm_vcpu *vcpu, gfn_t gfn)
{
	struct kvm_xom_view *view = &vcpu->arch.xom.view;
	pte_t *table;

	if ((!kvm_xom_view_is_current(vcpu) ||
	     view->table_count > MOST_TABLES) &&
	    !empty(vcpu))
		return NULL;

	table = view->root;
	for (int level = top_level(); level; level--) {
		pte_t *entry = entry_in(table, gfn, level);

		if (pte_none(*entry)) {
			struct page *page =
				alloc_page(GFP_KERNEL_ACCOUNT | __GFP_ZERO);

			if (!page)
				return NULL;
			list_add(&page->lru, &view->tables);
			view->table_count++;
			set_pte(entry, mk_pte(page, __pgprot(_PAGE_TABLE)));
		}
		table = table_under(*entry);
	}
	return entry_in(table, gfn, 0);
}

/* The guest's own mapping of a frame, as that of one page, for data only. */
static pte_t data_mapping(struct kvm *kvm, gfn_t gfn)
{
	int level = top_level();
	pte_t entry = ptep_get(entry_in((pte_t *)kvm->arch.pgd, gfn, level));

	while (!pte_none(entry) && !(pte_val(entry) & _PAGE_LEAF))
		entry = ptep_get(entry_in(table_under(entry), gfn, --level));
	if (pte_none(entry))
		return entry;
	gfn &= BIT(level * INDEX_BITS) - 1;
	return __pte((pte_val(entry) & ~_PAGE_EXEC) + (gfn << _PAGE_PFN_SHIFT));
}

int kvm_xom_view_admit(struct kvm_vcpu *vcpu, gfn_t gfn)
{
	pte_t *entry = kvm_xom_view_entry(vcpu, gfn);
	pte_t mapping;

	if (!entry)
		return -ENOMEM;
	/* If the guest loses this mapping, the view is no longer current. */
	guard(spinlock)(&vcpu->kvm->mmu_lock);
	mapping = data_mapping(vcpu->kvm, gfn);
	if (pte_none(mapping))
		return -ENOENT;
	if (pte_same(*entry, mapping))
		return -EEXIST;
	set_pte(entry, mapping);
	return 0;
}
