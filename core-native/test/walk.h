/* A seeded random walk over resume, yield, transfer, finish and destroy, on private and shared
 * stacks, which checks control, values and frames at every step. */
#ifndef SWCO_TEST_WALK_H
#define SWCO_TEST_WALK_H

/* Returns how many calls failed with SWCO_ERROR_MEMORY, the only error that it tolerates. Calls
 * after_set_up, if given, once its pool exists. */
int walk(unsigned seed, int steps, void (*after_set_up)(void));

#endif
