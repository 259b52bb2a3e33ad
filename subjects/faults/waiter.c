/* Linked beside a correct library. A lane that gives back its turn may enter the agent's system
 * call at any moment, so a thread here aborts if it ever sees a trap there. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

void sca_probe_syscall(void);

static uintptr_t first_bytes(void) {
    const uintptr_t without_thumb_bit = ~(uintptr_t)1;
    return *(const volatile uint32_t *)((uintptr_t)sca_probe_syscall & without_thumb_bit);
}

static void *abort_at_a_trap(void *original) {
    while (first_bytes() == (uintptr_t)original) {
    }
    abort();
}

__attribute__((constructor)) static void start_watching(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, abort_at_a_trap, (void *)first_bytes());
}
