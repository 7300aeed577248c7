// SPDX-License-Identifier: GPL-2.0-only
/* Keeps and moves function pointers in each way, and logs what they then do. */

#include <linux/kfifo.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/platform_device.h>
#include <linux/rcupdate.h>
#include <linux/regvault_compare.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/static_call.h>
#include <linux/uaccess.h>

typedef int (*operation)(int);

struct ops {
	int id;
	operation call;
};

struct account {
	operation call;
	u32 uid __rand__;
};

extern operation (*const assembly_table[])(const operation *) __regvault_plain;

static int next(int x)
{
	return x + 1;
}

static int twice(int x)
{
	return 2 * x;
}

operation array[] = { twice, next };
const struct ops constant[] = { { 2, twice }, { 1, next } };
struct {
	struct {
		struct ops inner;
	};
} nested = { .inner.call = next };
static struct ops discarded __initdata = { .call = next };
/* Linux 6.12 does not relocate a module's per-CPU data, so this starts NULL. */
static DEFINE_PER_CPU(struct ops, each_cpu);
DEFINE_STATIC_CALL(hook, twice);

/* Each slot should hold next(). */
static noinline void show(const char *name, const operation *slot)
{
	const void *stored = slot;

	OPTIMIZER_HIDE_VAR(slot);
	OPTIMIZER_HIDE_VAR(stored);
	pr_info("%s: %d, stored %s\n", name, (*slot)(41),
		*(void *const *)stored == next ? "in clear" : "encrypted");
}

static void __init show_static_objects(void)
{
	int cpu;

	show("array", &array[1]);
	show("constant", &constant[1].call);
	show("nested", &nested.inner.call);
	show("discarded", &discarded.call);
	for_each_possible_cpu(cpu) {
		per_cpu(each_cpu, cpu) = discarded;
		show("each_cpu", &per_cpu_ptr(&each_cpu, cpu)->call);
	}
	static_call_update(hook, next);
	show("static_call", (operation *)&STATIC_CALL_KEY(hook).func);
}

static int by_id(const void *a, const void *b)
{
	return ((const struct ops *)a)->id - ((const struct ops *)b)->id;
}

static int show_typed_moves(void)
{
	struct ops *copy = kmemdup(constant, sizeof(constant), GFP_KERNEL);
	struct ops *grown;

	if (!copy)
		return -ENOMEM;
	show("kmemdup", &copy[1].call);
	pr_info("equal: copy %d, other %d\n",
		regvault_equal(copy, constant, sizeof(constant)),
		regvault_equal(&copy->call, &copy[1].call, sizeof(operation)));
	grown = krealloc_array(copy, 1000, sizeof(*copy), GFP_KERNEL);
	if (!grown) {
		kfree(copy);
		return -ENOMEM;
	}
	show("krealloc", &grown[1].call);
	sort(grown, 2, sizeof(*grown), by_id, NULL);
	show("sort", &grown[0].call);
	memmove(grown + 1, grown, 2 * sizeof(*grown));
	show("memmove", &grown[1].call);
	kfree(grown);
	return 0;
}

static noinline struct account pass_and_return(struct account account)
{
	account.uid++;
	return account;
}

static int show_both_kinds(void)
{
	struct account first = { next, 1000 }, second = pass_and_return(first);
	struct account *copy = kmemdup(&second, sizeof(second), GFP_KERNEL);

	if (!copy)
		return -ENOMEM;
	show("by_value", &copy->call);
	pr_info("uid: %u\n", READ_ONCE(copy->uid));
	pr_info("assembly: %d\n", assembly_table[0](&copy->call)(41));
	kfree(copy);
	return 0;
}

/* The kernel's own code copies these, and sees only bytes. */
static int show_platform_data(void)
{
	struct platform_device *device = platform_device_register_data(
		NULL, "pointers", 0, constant, sizeof(constant));
	const struct ops *data;

	if (IS_ERR(device))
		return PTR_ERR(device);
	data = dev_get_platdata(&device->dev);
	show("platform_data", &data[1].call);
	platform_device_unregister(device);
	return 0;
}

static void show_fifo(void)
{
	static DEFINE_KFIFO(fifo, struct ops, 4);
	struct ops taken[2];

	kfifo_in(&fifo, constant, 2);
	if (kfifo_out(&fifo, taken, 2) == 2)
		show("kfifo", &taken[1].call);
}

static void show_union(void)
{
	union {
		struct ops ops;
		unsigned long words[2];
	} from = { .ops = constant[1] }, to;

	barrier_data(&from);
	to = from;
	show("union", &to.ops.call);

	/* A number is left alone, even one that is a function's address. */
	from.words[1] = (unsigned long)next;
	barrier_data(&from);
	to = from;
	pr_info("number: %s\n", READ_ONCE(to.words[1]) == (unsigned long)next ?
					"kept" :
					"changed");
}

static void show_atomics(void)
{
	static struct ops shared;
	operation expected = twice;

	if (!xchg(&shared.call, next))
		show("xchg", &shared.call);
	if (!try_cmpxchg(&shared.call, &expected, NULL) && expected == next)
		show("try_cmpxchg", &shared.call);
	WRITE_ONCE(shared.call, twice);
	if (cmpxchg(&shared.call, twice, next) == twice)
		show("cmpxchg", &shared.call);
	/* Only the accessors are under test; nothing else shares the slot. */
	smp_store_release(&shared.call, twice);
	/* Likewise. */
	pr_info("acquire: %d\n", smp_load_acquire(&shared.call)(21));
}

struct deferred {
	long padding;
	struct rcu_head rcu;
};

static void after_grace_period(struct rcu_head *head)
{
	pr_info("call_rcu: called\n");
	/* This one's callback is an offset, or unused. */
	kfree_rcu(container_of(head, struct deferred, rcu), rcu);
}

static int show_rcu(void)
{
	struct deferred *object = kzalloc(sizeof(*object), GFP_KERNEL);

	if (!object)
		return -ENOMEM;
	pr_info("zeroed: %s\n", READ_ONCE(object->rcu.func) ? "set" : "NULL");
	call_rcu(&object->rcu, after_grace_period);
	rcu_barrier();
	kvfree_rcu_barrier();
	return 0;
}

static int __init pointers_init(void)
{
	show_static_objects();
	show_fifo();
	show_union();
	show_atomics();
	return show_typed_moves()	    ?:
		       show_both_kinds()    ?:
		       show_platform_data() ?:
					      show_rcu();
}
module_init(pointers_init);

static bool is_writable(const int *word)
{
	int same = *word;

	__put_kernel_nofault((int *)word, &same, int, refused);
	return true;
refused:
	return false;
}

/* By now the loader has finished, and has protected what it wrote once. */
static void __exit pointers_exit(void)
{
	pagefault_disable();
	pr_info("writable: nested %d, constant %d\n",
		is_writable(&nested.inner.id), is_writable(&constant[0].id));
	pagefault_enable();
}
module_exit(pointers_exit);

MODULE_DESCRIPTION("Function pointers for the RegVault tests");
MODULE_LICENSE("GPL");
