// SPDX-License-Identifier: GPL-2.0-only
/* Moves that nothing would re-key. This file is not part of the module. */

#include <linux/kfifo.h>
#include <linux/skbuff.h>

struct request {
	void (*done)(void);
};

void queue(struct kfifo *fifo, struct sk_buff *skb, struct request *request);

void queue(struct kfifo *fifo, struct sk_buff *skb, struct request *request)
{
	__kfifo_in(&fifo->kfifo, request, sizeof(*request));
	((struct request *)skb->cb)->done = request->done;
}
