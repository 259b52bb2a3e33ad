/* Overruns a buffer inside a coroutine, after a switch, for a checker to report. */
#include <stdlib.h>
#include <string.h>
#include <swco.h>

enum { SIZE = 24 };

static void overrun(void *place) {
    char local[SIZE];
    char *block = malloc(SIZE);
    volatile char *volatile buffer = strcmp(place, "heap") == 0 ? block : local;
    swco_yield(NULL);
    buffer[SIZE] = 1;
    free(block);
}

int main(int argc, char **argv) {
    swco *co = NULL;
    if (argc != 2 || swco_create(&co, overrun, argv[1], 0) != SWCO_OK) {
        return 2;
    }
    swco_resume(co, NULL);
    swco_resume(co, NULL);
    return swco_destroy(co);
}
