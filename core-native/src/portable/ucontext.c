/* The back end for a CPU with no port: swapcontext, at a system call a switch. */
#include "frame.h"

SWCO_NOINLINE swco_result swco_backend_switch(void *const *to, void *value, void **from,
                                              swco_error error) {
    ucontext_t registers;
    ucontext_t first;
    registers.uc_stack = (stack_t){0}; /* AddressSanitizer's swapcontext reads it */
    struct swco_frame frame = {.registers = &registers, .lowest_live = swco_below_caller()};
    struct swco_frame *target = *to;
    *from = &frame;
    target->result = (swco_result){value, error};
    if (!target->registers) {
        swco_first_context(&first, target);
    }
    swapcontext(&registers, target->registers ? target->registers : &first);
    return frame.result;
}
