/* The switch of shadow_x86_64.S and shadow_aarch64.S. */
#ifndef SHADOW_H
#define SHADOW_H

#include <stdbool.h>
#include <switchcheck.h>

enum { MAP_SHADOW_STACK = 453, SHADOW_BYTES = 8192 };

bool shadow_is_on(void);
void *shadow_make(void *top, sc_entry entry, void *arg, void *token);
void shadow_switch(void **from, void *to);

#endif
