/* The back end on _setjmp and _longjmp. Only a context's first entry goes through setcontext. */

/* The fortified longjmp aborts on a jump to a lower address, which it takes for a dead frame. */
#undef _FORTIFY_SOURCE
#define _GNU_SOURCE 1

#include <setjmp.h>

#include "fp_control.h"
#include "frame.h"

SWCO_NOINLINE swco_result swco_backend_switch(void *const *to, void *value, void **from,
                                              swco_error error) {
    jmp_buf registers;
    struct swco_frame frame = {.registers = &registers, .lowest_live = swco_below_caller()};
    struct swco_frame *target = *to;
    *from = &frame;
    target->result = (swco_result){value, error};
#ifndef SWCO_NO_FP_CONTROL
    struct swco_fp_control control; /* a jmp_buf has no place for it */
    swco_fp_save(&control);
#endif
    if (_setjmp(registers) == 0) {
        if (target->registers) {
            _longjmp(*(jmp_buf *)target->registers, 1);
        }
        swco_enter_first(target);
    }
#ifndef SWCO_NO_FP_CONTROL
    swco_fp_restore(&control);
#endif
    return ((volatile struct swco_frame *)&frame)->result;
}
