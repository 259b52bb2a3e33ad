/* An echo server runs out of descriptors, then of memory, and goes on serving. The linker routes
 * allocations through the wrappers here, because QEMU ignores RLIMIT_AS. */
#include "support.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <swco_hooks.h>

enum { DESCRIPTOR_LIMIT = 48, PLENTY = -1 };

static int allocations_left = PLENTY;

static bool may_allocate(void) {
    if (allocations_left == 0) {
        errno = ENOMEM;
        return false;
    }
    allocations_left -= allocations_left > 0;
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
/* With 64-bit file offsets, libc's header renames mmap. */
#if _FILE_OFFSET_BITS == 64
#define __real_mmap __real_mmap64
#define __wrap_mmap __wrap_mmap64
#endif

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_mmap(void *address, size_t size, int access, int flags, int fd, off_t offset);

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return may_allocate() ? __real_realloc(old, size) : NULL;
}

void *__wrap_mmap(void *address, size_t size, int access, int flags, int fd, off_t offset) {
    return may_allocate() ? __real_mmap(address, size, access, flags, fd, offset) : MAP_FAILED;
}
// NOLINTEND(bugprone-reserved-identifier)

static struct sockaddr_in address;
static int listener;
static int server_error;

static void *echo(void *arg) {
    int fd = (int)(intptr_t)arg;
    char byte = 0;
    swco_hooks_enable(true);
    while (read(fd, &byte, 1) == 1 && write(fd, &byte, 1) == 1) {
    }
    close(fd);
    return NULL;
}

static void *serve(void *unused) {
    swco_hooks_enable(true);
    for (;;) {
        intptr_t fd = accept(listener, NULL, NULL);
        if (fd < 0 && errno == EBADF) {
            return unused;
        }
        if (fd < 0) {
            server_error = errno;
            swco_sleep(1);
        } else if (swco_spawn(NULL, echo, (void *)fd, 0) != 0) {
            server_error = errno;
            close((int)fd);
        }
    }
}

static bool is_served(int fd) {
    char byte = 0;
    return send(fd, "x", 1, MSG_NOSIGNAL) == 1 && read(fd, &byte, 1) == 1 && byte == 'x';
}

static void *start_a_scheduler(void *unused) {
    CHECK_FAILS(swco_spawn(NULL, echo, NULL, 0), EMFILE);
    return unused;
}

static void run_out_of_descriptors(int regular) {
    int waiting = socket(AF_INET, SOCK_STREAM, 0);
    int hoard[DESCRIPTOR_LIMIT];
    int hoarded = 0;
    while ((hoard[hoarded] = dup(regular)) >= 0) {
        CHECK(++hoarded < DESCRIPTOR_LIMIT);
    }
    CHECK(connect(waiting, (struct sockaddr *)&address, sizeof address) == 0);
    while (server_error != EMFILE) {
        swco_sleep(1);
    }
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, start_a_scheduler, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0 && is_served(regular));
    while (hoarded > 0) {
        close(hoard[--hoarded]);
    }
    CHECK(is_served(waiting) && close(waiting) == 0);
}

/* Fails each allocation in turn that a new connection needs. */
static void run_out_of_memory(int regular) {
    swco_sleep(1);
    int refusals = 0;
    for (bool served = false; !served; refusals += !served) {
        swco_trim();
        server_error = 0;
        allocations_left = refusals;
        int newcomer = connect_to(&address);
        served = is_served(newcomer);
        CHECK((served || server_error == ENOMEM) && is_served(regular) && close(newcomer) == 0);
    }
    CHECK(refusals > 0);

    allocations_left = 0;
    swco_cond *cond = NULL;
    swco_mailbox *mailbox = NULL;
    struct pollfd list[] = {{.fd = regular, .events = POLLIN}, {.fd = regular, .events = POLLIN}};
    CHECK_FAILS(swco_cond_create(&cond), ENOMEM);
    CHECK_FAILS(swco_mailbox_create(&mailbox), ENOMEM);
    CHECK_FAILS(poll(list, 2, 1), ENOMEM);
    CHECK(is_served(regular));
    allocations_left = PLENTY;
}

static void *be_the_clients(void *unused) {
    swco_hooks_enable(true);
    int regular = connect_to(&address);
    CHECK(is_served(regular));
    run_out_of_descriptors(regular);
    run_out_of_memory(regular);
    CHECK(close(regular) == 0 && close(listener) == 0);
    return unused;
}

static void *take_the_stack(void *name) {
    note(name);
    allocations_left = 0;
    swco_sleep(1);
    allocations_left = PLENTY;
    note(name);
    return NULL;
}

/* The second task cannot start while the first one's frames cannot be saved. */
static void a_shared_stack_waits_for_memory(void) {
    swco_shared *shared = NULL;
    CHECK(swco_shared_create(&shared, 1, 0) == SWCO_OK);
    CHECK(swco_spawn_shared(NULL, take_the_stack, "a", shared) == 0);
    CHECK(swco_spawn_shared(NULL, take_the_stack, "b", shared) == 0);
    CHECK(swco_run() == 0 && swco_shared_destroy(shared) == SWCO_OK);
    expect_notes("a a b b");
}

int main(void) {
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTOR_LIMIT, DESCRIPTOR_LIMIT}) == 0);
    listener = listen_on_loopback(&address);
    start(serve, NULL);
    start(be_the_clients, NULL);
    CHECK(swco_run() == 0);
    a_shared_stack_waits_for_memory();
    return 0;
}
