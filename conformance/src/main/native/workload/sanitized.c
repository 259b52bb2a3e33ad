/* Instrumented frames around a switch, and what the agent must tell AddressSanitizer. */
#include "workload.h"

#include "supervisor.h"

#include <stdio.h>

enum { TOUCHED_BYTES = 2048 };

void __sanitizer_start_switch_fiber(void **token, const void *low, size_t size);
void __sanitizer_finish_switch_fiber(void *token, const void **old_low, size_t *old_size);
void *__asan_get_report_pc(void);
const char *__asan_get_report_description(void);

/* The agent has the signal stacks. Only a plan turns fake stacks on (serve.c). */
__attribute__((used, no_sanitize_address)) const char *__asan_default_options(void) {
    return "detect_leaks=0:use_sigaltstack=0";
}

__attribute__((used)) void __asan_on_error(void) {
    static char message[SCA_FAILURE_BYTES];
    (void)snprintf(message, sizeof message, "AddressSanitizer reported %s",
                   __asan_get_report_description());
    sca_end_violated(message, (uintptr_t)__asan_get_report_pc() - 1);
}

/* A new frame assumes that its memory is clean, so it trips over poison that others left. */
SCA_NOINLINE static void use_fresh_frame(void) {
    volatile char bytes[TOUCHED_BYTES];
    for (volatile size_t i = 0; i < sizeof bytes; i += sizeof(word)) {
        bytes[i] = 0;
    }
}

/* The only way to ask for the bounds is to announce a switch, and then take it back. */
__attribute__((no_sanitize_address)) static word nearest_in_believed_stack(word address) {
    const void *low = NULL;
    size_t size = 0;
    void *token = NULL;
    __sanitizer_start_switch_fiber(&token, NULL, 0);
    __sanitizer_finish_switch_fiber(token, &low, &size);
    __sanitizer_start_switch_fiber(&token, low, size);
    __sanitizer_finish_switch_fiber(token, NULL, NULL);
    return address - (uintptr_t)low < size ? address : (uintptr_t)low;
}

void sca_switch_amid_poison(word bytes, void (*switch_away)(void *), void *session, word seen[2]) {
    use_fresh_frame();
    volatile char array[bytes];
    volatile char on_fake_stack[2];
    array[0] = on_fake_stack[bytes % 2] = 1;
    switch_away(session);
    array[bytes - 1] = array[0];
    array[0] = on_fake_stack[bytes % 2];
    seen[0] = (uintptr_t)__builtin_frame_address(0);
    seen[1] = nearest_in_believed_stack(seen[0]);
}
