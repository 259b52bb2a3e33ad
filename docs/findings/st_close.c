/* st_netfd_close refuses while a thread waits, but not once that thread has been woken and has yet
 * to run. Its st_read then goes on with the next descriptor to be opened (runtime.close).
 *
 *   gcc st_close.c -l:libst.a && ./a.out */
#include <st.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int old_pipe[2];
static st_netfd_t old_end;
static char received[4];

static void *replace(void *unused) {
    int new_pipe[2];
    st_netfd_poll(old_end, POLLIN, ST_UTIME_NO_TIMEOUT);
    if (st_netfd_close(old_end) == 0 && pipe(new_pipe) == 0) {
        st_netfd_open(new_pipe[0]);
        st_write(st_netfd_open(new_pipe[1]), "new", 3, ST_UTIME_NO_TIMEOUT);
    }
    return unused;
}

static void *receive(void *unused) {
    st_read(old_end, received, 3, ST_UTIME_NO_TIMEOUT);
    return unused;
}

int main(void) {
    if (st_init() != 0 || pipe(old_pipe) != 0) {
        return 2;
    }
    old_end = st_netfd_open(old_pipe[0]);
    st_thread_create(replace, NULL, 0, 0);
    st_thread_t reader = st_thread_create(receive, NULL, 1, 0);
    st_usleep(0); /* Both wait now. */
    st_write(st_netfd_open(old_pipe[1]), "old", 3, ST_UTIME_NO_TIMEOUT);
    st_thread_join(reader, NULL);
    int found = strcmp(received, "new") == 0;
    printf("%s: the old pipe's reader got \"%s\"\n", found ? "FOUND" : "not found", received);
    return found;
}
