#include "arch.h"

#include "../trap_flag.h"
