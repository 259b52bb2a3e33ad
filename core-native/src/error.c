#include "swco.h"

const char *swco_strerror(swco_error error) {
    switch (error) {
    case SWCO_OK:
        return "no error";
    case SWCO_ERROR_ARGUMENT:
        return "a pointer is null, or a size or count is out of range";
    case SWCO_ERROR_MEMORY:
        return "out of memory or mappings";
    case SWCO_ERROR_ACTIVE:
        return "the coroutine is running or waiting";
    case SWCO_ERROR_FINISHED:
        return "the coroutine has finished";
    case SWCO_ERROR_NO_COROUTINE:
        return "not called from a coroutine";
    case SWCO_ERROR_THREAD:
        return "the object belongs to another thread";
    case SWCO_ERROR_IN_USE:
        return "the shared stacks still have coroutines";
    }
    return "unknown error";
}
