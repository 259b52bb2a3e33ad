/* Programs include this private header of libco's. None of its internals exist here. */
#include "co_routine.h"
