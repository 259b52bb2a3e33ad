/* Stands for a library that knows nothing of coroutines. */
#include <poll.h>

void wait_a_moment(void) {
    poll(0, 0, 20);
}
