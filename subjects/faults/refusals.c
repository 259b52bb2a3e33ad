/* Linked beside a correct library, it makes the system refuse the harness one thing: -DREFUSE_x.
 * The limit on processes does not bind root, so those calls are wrapped by the linker instead. */
#include <errno.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

pid_t __real_fork(void);
int __real_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*body)(void *),
                          void *argument);
void *__real___libc_malloc(size_t size);

#if defined REFUSE_fork
#define __real_fork() (errno = EAGAIN, -1)
#elif defined REFUSE_thread
#define __real_pthread_create(...) EAGAIN
#elif defined REFUSE_stack
#define __real___libc_malloc(size) ((size) < 16384 ? __real___libc_malloc(size) : NULL)
#endif

pid_t __wrap_fork(void) {
    return __real_fork();
}

int __wrap_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*body)(void *),
                          void *argument) {
    return __real_pthread_create(id, attributes, body, argument);
}

void *__wrap___libc_malloc(size_t size) {
    return __real___libc_malloc(size);
}

static void limit_supervisor(void) {
#if defined REFUSE_mailbox
    setrlimit(RLIMIT_AS, &(struct rlimit){0, 0});
#elif defined REFUSE_descriptor
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
#endif
}

/* Runs before the supervisor, which is a constructor. */
__attribute__((used, section(".preinit_array"))) static void (*first)(void) = limit_supervisor;

__attribute__((constructor)) static void limit_worker(void) {
#ifdef REFUSE_socket
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
#endif
}
