// Makes a switch from each place where C++ exceptions depend on per-thread state.
#include "workload.h"

#include <cstdint>
#include <exception>

namespace {

using word = std::uint64_t;
using Switch = void (*)(void *);

struct Thrown {
    word value;
};

struct SwitchOnCleanup {
    Switch switch_away;
    void *session;
    word *in_flight;

    ~SwitchOnCleanup() {
        switch_away(session);
        *in_flight = static_cast<word>(std::uncaught_exceptions());
    }
};

} // namespace

extern "C" void sca_switch_amid_exceptions(word site, word thrown, Switch switch_away,
                                           void *session, word seen[3]) {
    seen[2] = static_cast<word>(std::uncaught_exceptions());
    try {
        if (site == SCA_SITE_CLEANUP) {
            [[maybe_unused]] const SwitchOnCleanup cleanup{switch_away, session, &seen[1]};
            throw Thrown{thrown};
        }
        if (site == SCA_SITE_CATCH) {
            try {
                throw Thrown{thrown};
            } catch (const Thrown &) {
                switch_away(session);
                seen[1] = static_cast<word>(std::uncaught_exceptions());
                if (std::current_exception()) {
                    throw;
                }
            }
            return;
        }
        switch_away(session);
        seen[1] = static_cast<word>(std::uncaught_exceptions());
        throw Thrown{thrown};
    } catch (const Thrown &caught) {
        seen[0] = caught.value;
    }
}
