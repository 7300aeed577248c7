#!/bin/sh
# SPDX-License-Identifier: MIT
# Uses each tracer through tracefs. Backtraces go to standard error, as function names.
# shellcheck disable=SC2016 # $arg1 and $retval are for the kernel.
set -eu

mount -t tracefs tracefs /sys/kernel/tracing
cd /sys/kernel/tracing

# Runs a command as the only traced task, and prints the trace.
record() {
  echo >trace
  sh -c 'echo $$ >set_ftrace_pid; echo $$ >set_event_pid; echo 1 >tracing_on; exec "$@"' - "$@" \
    >/dev/null 2>&1 || true
  echo 0 >tracing_on
  grep -v '^#' trace
  echo >set_ftrace_pid
  echo >set_event_pid
}

show_sleeper() {
  echo 1 >tracing_on
  sleep 1000 &
  until grep -q nanosleep "/proc/$!/stack"; do usleep 10000; done
  usleep 100000
  echo "asleep under $1" >&2
  sed -n 's/.* \([A-Za-z0-9_.]*\)+0x.*/\1/p' "/proc/$!/stack" >&2
  kill "$!"
  wait "$!" 2>/dev/null || true
  echo 0 >tracing_on
}

echo 0 >tracing_on

echo '== function'
echo filename_lookup >set_ftrace_filter
echo function >current_tracer
record stat /absent

echo '== graph'
printf '%s\n' do_mkdirat filename_create >set_ftrace_filter
echo do_mkdirat >set_graph_function
echo function_graph >current_tracer
record mkdir /absent/folder
echo >set_graph_function
echo hrtimer_nanosleep >set_ftrace_filter
show_sleeper 'the graph tracer'
echo nop >current_tracer

echo '== probes'
cat >kprobe_events <<'END'
p:enter do_mkdirat folder=$arg1:s32 name=+0(+0($arg2)):string mode=$arg3:x16
r:leave do_mkdirat result=$retval:s32
r:leave_too do_mkdirat result=$retval:s32
r:wake hrtimer_nanosleep
END
echo 1 >events/kprobes/enable
record mkdir /absent/folder
show_sleeper 'a kretprobe'

echo '== everything'
echo >set_ftrace_filter
echo function_graph >current_tracer
echo 1 >tracing_on
for job in 1 2 3; do mkdir "/tmp/$job" & done
wait
echo 0 >tracing_on
echo nop >current_tracer
ls /tmp
awk '{ print $1, "hit", $2, "missed", $3 }' kprobe_profile
echo "tainted: $(cat /proc/sys/kernel/tainted)"
