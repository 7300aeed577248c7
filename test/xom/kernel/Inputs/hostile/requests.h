/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the tests can ask of /dev/hostile. A frame is a page frame number. */
#ifndef HOSTILE_REQUESTS_H
#define HOSTILE_REQUESTS_H

#include <linux/ioctl.h>

enum hostile_request {
	/* How often RAM holds the complement of `value`. */
	HOSTILE_FIND,
	/* Waits until a task sleeps in a fault on a mapping of the device. */
	HOSTILE_AWAIT_SLEEPER,
	/* The frame behind `address`. */
	HOSTILE_LOCATE,
	/* Copies frame `value` to `address`. */
	HOSTILE_READ,
	/* The driver no longer knows the mapping of `address` for its own. */
	HOSTILE_TAKE_OVER,
	HOSTILE_MAKE_READABLE,
	HOSTILE_SWAP_FOR_TRAPS,
	HOSTILE_PUT_BACK,
	/* Overwrites frame `value` with traps, from the offset `address` on. */
	HOSTILE_PLANT_TRAPS,
	/* Calls frame `value` in kernel mode. */
	HOSTILE_CALL,
};

struct hostile_arguments {
	unsigned long address, value;
};

#define HOSTILE_REQUEST(request) _IOW('h', request, struct hostile_arguments)

#endif
