/* The bare make/switch pair. */
#include <stdio.h>
#include <stdlib.h>

#include "extras.h"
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
    if (!swco_extras_create(&context->extras, context->span)) {
        perror("swco: no shadow stack for a context");
        abort();
    }
    context->extras.tool_id = swco_tools_add_stack(context->span); /* 0 unless under Valgrind */
    context->sp = swco_backend_make(stack, size, start, context, abort);
}

static struct swco_side side_of(swco_context *context) {
    return (struct swco_side){&context->sp, &context->span, &context->extras};
}

static SWCO_NOINLINE void switch_with_care(swco_context *from, swco_context *to) {
    swco_careful_jump(side_of(to), side_of(from), (swco_result){NULL, SWCO_OK}, false);
}

void swco_context_switch(swco_context *from, swco_context *to) {
    if (swco_plain_jump_will_do(&swco_thread)) {
        swco_backend_switch(&to->sp, NULL, &from->sp, SWCO_OK);
    } else {
        switch_with_care(from, to);
    }
}

void swco_context_release(swco_context *context) {
    if (context->entry) {
        swco_tools_remove_stack(context->extras.tool_id, context->span);
        swco_extras_destroy(&context->extras, context->span);
        context->entry = NULL; /* LeakSanitizer aborts if a stack is removed twice. */
    }
}
