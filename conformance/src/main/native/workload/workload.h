/* What the compiled workloads share with the agent and the harness. It is C and C++. */
#ifndef SCA_WORKLOAD_H
#define SCA_WORKLOAD_H

#include <stdint.h>

/* An SCA_COMPUTED record holds a thread-local, this many integers, and this many doubles. */
enum { SCA_LOCALS = 32 };
#define SCA_EXPONENT_OF_ONE UINT64_C(0x3ff0000000000000)

/* What kind of code a switch is made from. */
enum sca_site {
    SCA_SITE_PLAIN,
    SCA_SITE_CATCH,
    SCA_SITE_CLEANUP,
    SCA_SITE_VECTORS,
    SCA_SITE_ARRAY
};

/* seen[0] is the exception caught after the switch; seen[1] how many were in flight just after it;
 * seen[2] how many before anything was thrown. */
#ifdef __cplusplus
extern "C"
#endif
    void
    sca_switch_amid_exceptions(uint64_t site, uint64_t thrown, void (*switch_away)(void *),
                               void *session, uint64_t seen[3]);

/* Switches from under an instrumented array of `bytes`. seen[0] is that frame's address, and
 * seen[1] the nearest address of the stack that AddressSanitizer believes to be running. */
void sca_switch_amid_poison(uint64_t bytes, void (*switch_away)(void *), void *session,
                            uint64_t seen[2]);

#endif
