/* The two have the same control registers. */
#include "../../i386/test/port_test.c"

#include <swco/records.h>

TEST(mxcsr_is_switched_both_with_and_without_comparing) {
    each_control_bit_is_switched();
    swco_thread.always_loads_mxcsr = !swco_thread.always_loads_mxcsr;
    each_control_bit_is_switched();
}
