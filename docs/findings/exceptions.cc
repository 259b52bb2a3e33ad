// unwind.exceptions
#include "library.h"

int main() {
    create([] {
        try {
            throw 2;
        } catch (int) {
            yield();
        }
    });
    try {
        try {
            throw 1;
        } catch (int) {
            resume();
            throw;
        }
    } catch (int rethrown) {
        conclude(rethrown != 1, "main caught its own exception, and rethrew the coroutine's");
    }
}
