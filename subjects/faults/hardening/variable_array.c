/* Legal code in which the compiler loads sp from a register, as a switch would. */
#include <stddef.h>

void use_arrays(size_t count, void (*use)(char *)) {
    for (size_t size = 1; size < count; size++) {
        char array[size];
        use(array);
    }
}
