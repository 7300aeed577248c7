/* SPDX-License-Identifier: MIT */
/* Starts or ends one of the plugin's measurements, from a guest's shell. */
#include "mark.h"

int main(void) {
  mark();
  return 0;
}
