/* The floating-point control state, with what glibc's femode_t leaves out. */
#ifndef SWCO_PORTABLE_FP_CONTROL_H
#define SWCO_PORTABLE_FP_CONTROL_H

#include <fenv.h>
#include <fpu_control.h>

#include "../backend.h"

#if defined(__ALTIVEC__) && defined(_ARCH_PWR6)
#define SWCO_POWER 1
#endif

struct swco_fp_control {
    femode_t mode;
#ifdef SWCO_POWER
    double fpscr; /* for the decimal rounding mode */
    __vector unsigned short vscr;
#endif
};

SWCO_INLINE void swco_fp_save(struct swco_fp_control *control) {
    fegetmode(&control->mode);
#ifdef SWCO_POWER
    __asm__ volatile("mffs %0" : "=d"(control->fpscr));
    __asm__ volatile("mfvscr %0" : "=v"(control->vscr));
#endif
}

SWCO_INLINE void swco_fp_restore(const struct swco_fp_control *control) {
#if defined(__x86_64__) || defined(__i386__)
    /* Otherwise a flag that another side raised would trap once it is unmasked. */
    __asm__ volatile("fnclex");
#endif
    fesetmode(&control->mode);
#ifdef SWCO_POWER
    __asm__ volatile("mtfsf 0xff, %0, 1, 0" : : "d"(control->fpscr));
    __asm__ volatile("mtvscr %0" : : "v"(control->vscr));
#endif
}

SWCO_INLINE void swco_fp_reset(void) {
    fesetmode(FE_DFL_MODE);
#ifdef __aarch64__
    unsigned long control = _FPU_DEFAULT; /* glibc's type is narrower than the register */
#else
    fpu_control_t control = _FPU_DEFAULT;
#endif
    _FPU_SETCW(control); /* fesetmode spares bits that C has no name for, such as FPCR.AHP */
#ifdef SWCO_POWER
    enum { NJ = 1 << 16 }; /* Linux starts a process with it set */
    __asm__ volatile("mtfsf 0xff, %0, 1, 0" : : "d"(0.0));
    __asm__ volatile("mtvscr %0" : : "v"((__vector unsigned){NJ, NJ, NJ, NJ}));
#endif
}

#endif
