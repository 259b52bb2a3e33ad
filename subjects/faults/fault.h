/* With no flag this library is correct. -DFAULT=name plants one fault of faults.txt, and -DODD=1
 * turns on every habit that is unusual but legal. */
#ifndef FAULT_H
#define FAULT_H

/* -DONLY_UNOPTIMISED keeps the fault out of optimised builds. */
#if defined ONLY_UNOPTIMISED && defined __OPTIMIZE__
#undef FAULT
#endif
#ifndef FAULT
#define FAULT none
#endif
#ifndef ODD
#define ODD 0
#endif
/* -DUSES_SEMAPHORE=1 is legal: each switch runs the libc code that a waiting thread might be in. */
#ifndef USES_SEMAPHORE
#define USES_SEMAPHORE 0
#endif
/* -DINLINED=1 is legal: the switch is inline assembly with a whole list of clobbers. */
#ifndef INLINED
#define INLINED 0
#endif

/* -DBLOCKS_SIGNALS=1 makes any fault of the signal family harmless. */
#ifndef BLOCKS_SIGNALS
#define BLOCKS_SIGNALS 0
#endif
/* What register_dropped loses, and in which register_harmed clears four bytes from HARMED_BYTE. */
#ifndef REGISTER
#define REGISTER none
#endif

#define QUOTED(name) #name
#define EXPANDED_AND_QUOTED(name) QUOTED(name)
/* Assembly says `.ifc FAULT, name`. */
#define NAMES(macro, text) (__builtin_strcmp(EXPANDED_AND_QUOTED(macro), text) == 0)
/* C can hold several faults at once. */
#define PLANTED(name)                                                                              \
    (NAMES(FAULT, #name) || NAMES(SECOND_FAULT, #name) || NAMES(THIRD_FAULT, #name) ||             \
     NAMES(FOURTH_FAULT, #name))

#endif
