/* The back end for a CPU with no port: swapcontext, at a system call a switch. */
#define _GNU_SOURCE 1

#include <stdbool.h>
#include <ucontext.h>

#include "fp_control.h"
#include "frame.h"

#if defined(__i386__) && !defined(SWCO_NO_FP_CONTROL)
#define UCONTEXT_LACKS_MXCSR 1
#endif

SWCO_NOINLINE swco_result swco_backend_switch(void *const *to, void *value, void **from,
                                              swco_error error) {
    ucontext_t registers;
    registers.uc_stack = (stack_t){0}; /* AddressSanitizer's swapcontext reads it */
    struct swco_frame frame = {.registers = &registers, .lowest_live = swco_below_caller()};
    struct swco_frame *target = *to;
    *from = &frame;
    target->result = (swco_result){value, error};
#ifdef UCONTEXT_LACKS_MXCSR
    struct swco_fp_control control;
    swco_fp_save(&control);
#endif
    if (target->registers) {
        swapcontext(&registers, target->registers);
    } else {
        volatile bool entered = false;
        getcontext(&registers);
        if (!entered) {
            entered = true;
            swco_enter_first(target);
        }
    }
#ifdef UCONTEXT_LACKS_MXCSR
    swco_fp_restore(&control);
#endif
    return ((volatile struct swco_frame *)&frame)->result;
}
