/* With no flag this library is correct. -DFAULT=name plants one fault of faults.txt, and -DODD=1
 * turns on every habit that is unusual but legal. */
#ifndef FAULT_H
#define FAULT_H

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

/* -DBLOCKS_SIGNALS=1 makes any fault of the signal family harmless. */
#ifndef BLOCKS_SIGNALS
#define BLOCKS_SIGNALS 0
#endif
/* The register that register_dropped and register_halved harm. */
#ifndef REGISTER
#define REGISTER none
#endif

#define QUOTED(name) #name
#define EXPANDED_AND_QUOTED(name) QUOTED(name)
/* Assembly says `.ifc FAULT, name`. */
#define PLANTED(name) (__builtin_strcmp(EXPANDED_AND_QUOTED(FAULT), #name) == 0)

#endif
