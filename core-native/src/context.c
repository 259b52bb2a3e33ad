/* The bare make/switch pair. */
#include <stdlib.h>

#include "jump.h"
#include "tools.h"

static void start(void *arg) {
    const swco_context *context = arg;
    swco_tools_arrive(NULL);
    context->entry(context->arg);
}

void swco_context_make(swco_context *context, void *stack, size_t size, swco_entry entry,
                       void *arg) {
    *context = (swco_context){.span = {stack, size}, .entry = entry, .arg = arg};
    context->tool_id = swco_tools_add_stack(context->span);
    context->sp = swco_backend_make(stack, size, start, context, abort);
}

void swco_context_switch(swco_context *from, swco_context *to) {
    if (SWCO_LIKELY(swco_plain_jump_will_do())) {
        swco_backend_switch(&to->sp, NULL, &from->sp, SWCO_OK);
    } else {
        swco_careful_jump(&to->sp, NULL, &from->sp, SWCO_OK, &to->span, &from->span);
    }
}

void swco_context_release(swco_context *context) {
    swco_tools_remove_stack(context->tool_id, context->span);
}
