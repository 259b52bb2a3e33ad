// A backtrace by the unwind tables, as a profiler or a crash reporter takes it.
#ifndef UNWINDER_H
#define UNWINDER_H

#include "library.h"

#include <dlfcn.h>
#include <unwind.h>

inline const char junk_backtrace[] =
    "a backtrace reaches an address that is no code, or has no end";

inline void take_backtrace() {
    int frames = 0;
    _Unwind_Backtrace(
        [](_Unwind_Context *frame, void *count) {
            void *pc = reinterpret_cast<void *>(_Unwind_GetIP(frame));
            Dl_info module;
            // The first frames are the handler's own, and QEMU's return from it is in no module.
            int seen = ++*static_cast<int *>(count);
            if (seen > 1000 || (seen > 3 && pc != nullptr && dladdr(pc, &module) == 0)) {
                conclude(true, junk_backtrace);
            }
            return _URC_NO_REASON;
        },
        &frames);
}

#endif
