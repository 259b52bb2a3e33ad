/* What the switch needs to know of the CPU that it runs on. */
#ifndef SWCO_CPU_H
#define SWCO_CPU_H

#include "backend.h"

#if defined(__x86_64__)
#include <cpuid.h>

#ifdef __LP64__
_Static_assert(offsetof(struct swco_thread_record, always_loads_mxcsr) == 32, "as in switch.S");
#endif

SWCO_INLINE void swco_learn_cpu(void) {
    unsigned vendor = 0;
    __get_cpuid_max(0, &vendor);
    swco_thread.always_loads_mxcsr = vendor == signature_AMD_ebx;
}
#elif defined(__aarch64__)
#include <sys/auxv.h>

SWCO_INLINE void swco_learn_cpu(void) {
    enum { SME_BIT = 23 };
    swco_thread.has_sme = getauxval(AT_HWCAP2) >> SME_BIT & 1;
#ifdef __ARM_FEATURE_PAC_DEFAULT
    swco_thread.signs_returns = true;
#endif
}
#else
SWCO_INLINE void swco_learn_cpu(void) {}
#endif

#endif
