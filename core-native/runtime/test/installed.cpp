// Written as a libco user would, and built from the installed files alone.
#include <co_routine.h>

#include <cstdio>
#include <unistd.h>

// libco's header omits this, so its users declare it themselves.
int co_accept(int fd, struct sockaddr *address, socklen_t *address_size); // NOLINT

static int ends[2];
static char text[8];

static void *reader(void *) {
    co_enable_hook_sys();
    return read(ends[0], text, sizeof text - 1) > 0 ? text : nullptr;
}

static int stop_once_read(void *) {
    return text[0] ? -1 : 0;
}

int main() {
    stCoRoutineAttr_t attributes;
    stCoRoutine_t *co = nullptr;
    if (pipe(ends) != 0 || co_accept(ends[0], nullptr, nullptr) != -1 ||
        co_create(&co, &attributes, reader, nullptr) != 0) {
        return 1;
    }
    co_resume(co);
    if (write(ends[1], "libco", 5) != 5) {
        return 1;
    }
    co_eventloop(co_get_epoll_ct(), stop_once_read, nullptr);
    co_release(co);
    std::printf("%s %d\n", text, attributes.stack_size);
    return 0;
}
