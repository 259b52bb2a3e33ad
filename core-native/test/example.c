/* The manual's example, which install.sh builds against an installed swco. */
#include <stdio.h>
#include <swco.h>

static void count_to(void *limit) {
    for (int i = 1; i <= *(int *)limit; i++) {
        swco_yield(&i);
    }
}

int main(void) {
    int limit = 3;
    swco *co = NULL;
    if (swco_create(&co, count_to, &limit, 0) != SWCO_OK) {
        return 1;
    }
    for (int *n; (n = swco_resume(co, NULL).value) != NULL;) {
        printf("%d\n", *n);
    }
    return swco_destroy(co);
}
